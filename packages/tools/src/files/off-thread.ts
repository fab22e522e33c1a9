import { limits } from "@village/core/limits"
import { type WorkerThread, workerThread } from "@village/core/threads/worker-thread"
import { failure } from "./disk-work.ts"
import type { Jobs } from "./text.worker.ts"

type Output<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

const THREAD = { name: "text", beside: import.meta.url, memoryMb: 1024 }
const REST_MS = 30_000

/** Starting a thread costs far more than most jobs, so one that has done its job waits a while for another. */
const resting = new Map<WorkerThread<object, unknown>, NodeJS.Timeout>()

function takeThread(): WorkerThread<object, unknown> {
  const [thread = workerThread(THREAD)] = resting.keys()
  clearTimeout(resting.get(thread))
  resting.delete(thread)
  return thread
}

function rest(thread: WorkerThread<object, unknown>): void {
  const retire = () => resting.delete(thread) && thread.close()
  resting.set(thread, setTimeout(retire, REST_MS).unref())
}

/** A model's pattern or a file's content can make a job slow. On a thread it stalls nobody, and has a time limit. */
export async function offThread<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<Output<Name>> {
  const deadline = AbortSignal.timeout(limits.fileToolSecs * 1000)
  const thread = takeThread()
  try {
    const output = await thread.run({ job, input }, AbortSignal.any([signal, deadline]))
    rest(thread)
    return output as Output<Name>
  } catch (error) {
    await thread.close()
    throw deadline.aborted ? tookTooLong() : error
  }
}

export const tookTooLong = (): Error =>
  failure(`Stopped after ${limits.fileToolSecs} seconds. Try a simpler pattern or a narrower path.`)
