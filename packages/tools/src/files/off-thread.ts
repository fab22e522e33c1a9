import { once } from "node:events"
import path from "node:path"
import { Worker } from "node:worker_threads"
import { limits } from "@village/core/limits"
import { failure } from "./disk-work.ts"
import type { Jobs } from "./text.worker.ts"

const script = new URL(`./text.worker${path.extname(import.meta.url)}`, import.meta.url)

/** Runs work whose cost a model's pattern or a file's content decides, where it stalls nobody and can be stopped. */
export async function inWorker<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const worker = new Worker(script, {
    workerData: { job, input },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  })
  try {
    const [output] = await once(worker, "message", { signal })
    return output
  } finally {
    await worker.on("error", () => {}).terminate()
  }
}

/** The same, within the time that a file tool is allowed. */
export const offThread: typeof inWorker = (job, input, signal) => {
  const deadline = AbortSignal.timeout(limits.fileToolSecs * 1000)
  return inWorker(job, input, AbortSignal.any([signal, deadline])).catch((error: unknown) => {
    throw deadline.aborted ? tookTooLong() : error
  })
}

export const tookTooLong = (): Error =>
  failure(`Stopped after ${limits.fileToolSecs} seconds. Try a simpler pattern or a narrower path.`)
