// What runs on a model's thread. Jobs take turns between the steps of inference, and stop there when cancelled.
import { type JobContext, serveJobs } from "@village/core/threads/worker-thread"
import type { Architecture } from "../weights/install.ts"
import type { ModelJob, ModelProgress } from "./jobs.ts"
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
  let opening: Promise<OpenModel<Config>> | undefined

  serveJobs(async ({ source, input }: ModelJob<Input>, { signal, closing, report }: JobContext<ModelProgress>) => {
    opening ??= openModel(source, architecture, { signal: closing, onProgress: (download) => report({ download }) })
    const model = await opening.catch((error: unknown) => {
      // A failure is not kept, so that a daemon recovers from a download that broke.
      opening = undefined
      throw error
    })
    return input === undefined ? undefined : run(model, input, signal, (text) => report({ text }))
  })
}
