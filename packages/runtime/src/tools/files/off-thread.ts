import { once } from "node:events"
import path from "node:path"
import { Worker } from "node:worker_threads"
import { limits } from "@village/core/limits"
import { failure } from "./disk-work.ts"
import type { Jobs } from "./text.worker.ts"

const script = new URL(`./text.worker${path.extname(import.meta.url)}`, import.meta.url)

/** Runs work whose cost a model's pattern or a file's content decides, where it stalls nobody and can be stopped. */
export async function offThread<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const deadline = AbortSignal.timeout(limits.fileToolSecs * 1000)
  const worker = new Worker(script, {
    workerData: { job, input },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  })
  try {
    const [output] = await once(worker, "message", { signal: AbortSignal.any([signal, deadline]) })
    return output
  } catch (error) {
    throw deadline.aborted ? tookTooLong() : error
  } finally {
    await worker.on("error", () => {}).terminate()
  }
}

export const tookTooLong = (): Error =>
  failure(`Stopped after ${limits.fileToolSecs} seconds. Try a simpler pattern or a narrower path.`)
