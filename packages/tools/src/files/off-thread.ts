import { limits } from "@village/core/limits"
import { runOnNewThread } from "@village/core/threads/worker-thread"
import { failure } from "./disk-work.ts"
import type { Jobs } from "./text.worker.ts"

type Output<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

const THREAD = { name: "text", beside: import.meta.url, memoryMb: 1024 }

/** A model's pattern or a file's content can make a job slow. On a thread it stalls nobody, and has a time limit. */
export async function offThread<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<Output<Name>> {
  const deadline = AbortSignal.timeout(limits.fileToolSecs * 1000)
  try {
    return await runOnNewThread<object, Output<Name>>(THREAD, { job, input }, AbortSignal.any([signal, deadline]))
  } catch (error) {
    throw deadline.aborted ? tookTooLong() : error
  }
}

export const tookTooLong = (): Error =>
  failure(`Stopped after ${limits.fileToolSecs} seconds. Try a simpler pattern or a narrower path.`)
