// The inside of a model's thread. Jobs take turns between the steps of inference, and stop there when cancelled.
import { parentPort, workerData } from "node:worker_threads"
import { errorMessage } from "@village/core/problems/error-message"
import type { FromThread, ToThread } from "./jobs.ts"
import type { Architecture, ModelSource } from "../weights/install.ts"
import { type OpenModel, openModel } from "./open-model.ts"

export type Run<Config, Input, Output> = (
  model: OpenModel<Config>,
  input: Input,
  signal: AbortSignal,
  onText: (text: string) => void,
) => Promise<Output>

export function serve<Config, Input, Output>(
  architecture: Architecture<Config>,
  run: Run<Config, Input, Output>,
): void {
  const source: ModelSource = workerData
  const send = (message: FromThread<Output | undefined>): void => parentPort?.postMessage(message)
  const closing = new AbortController()
  const jobs = new Map<number, AbortController>()
  let opening: Promise<OpenModel<Config>> | undefined

  // A failure is not kept, so that a daemon gets over a download that broke.
  const open = (): Promise<OpenModel<Config>> =>
    (opening ??= openModel(source, architecture, {
      signal: closing.signal,
      onProgress: (progress) => send({ kind: "download", progress }),
    }).catch((error: unknown) => {
      opening = undefined
      throw error
    }))

  async function start(job: number, input: Input | undefined): Promise<void> {
    const cancelling = new AbortController()
    const onText = (text: string): void => send({ kind: "text", job, text })
    jobs.set(job, cancelling)
    try {
      const model = await open()
      const output = input === undefined ? undefined : await run(model, input, cancelling.signal, onText)
      send({ kind: "done", job, output })
    } catch (error) {
      send({ kind: "failed", job, reason: errorMessage(error) })
    } finally {
      jobs.delete(job)
    }
  }

  parentPort?.on("message", (message: ToThread<Input>) => {
    if (message.kind === "start") void start(message.job, message.input)
    else if (message.kind === "cancel") jobs.get(message.job)?.abort()
    else {
      for (const controller of [closing, ...jobs.values()]) controller.abort()
      parentPort?.close()
    }
  })
}
