// The outside of a model's thread. Inference holds a core for seconds, so none of it runs on the event loop.
import path from "node:path"
import { Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { cacheDir } from "./cache-dir.ts"
import { downloadListeners } from "./downloads.ts"
import type { FromThread, ToThread } from "./inference/jobs.ts"
import { runtimeInstallCommand } from "./onnx-runtime.ts"
import type { DownloadProgress } from "./weights/download.ts"
import type { ModelSource } from "./weights/install.ts"

/** A failure is a sentence for the person. */
export interface ModelThread<Input, Output> {
  /** Loads the model, and downloads it if need be. */
  readonly load: Effect.Effect<unknown, string>
  readonly run: (input: Input, onText?: (text: string) => void) => Effect.Effect<Output, string>
}

interface Job<Output> {
  readonly resume: (result: Effect.Effect<Output, string>) => void
  readonly onText: ((text: string) => void) | undefined
}

/** The thread starts with the first job. */
export const modelThread = Effect.fnUntraced(function* <Input, Output>(
  entry: "embedder" | "local-chat",
  name: string,
): Effect.fn.Return<ModelThread<Input, Output>, never, Scope.Scope> {
  const source: ModelSource = {
    name,
    hub: process.env.HF_ENDPOINT?.replace(/\/+$/, "") || "https://huggingface.co",
    token: process.env.HF_TOKEN?.trim() || undefined,
    cacheDir: cacheDir(),
  }
  const jobs = new Map<number, Job<Output>>()
  let thread: Worker | undefined
  let download: DownloadProgress | undefined
  let count = 0

  const send = (message: ToThread<Input>): void => thread?.postMessage(message)
  const failed = (reason: string): Effect.Effect<never, string> => Effect.fail(`could not run ${name}: ${reason}.`)

  function announce(progress: DownloadProgress, ended: boolean): void {
    download = ended ? undefined : progress
    for (const listener of downloadListeners) listener({ ...progress, model: name, cacheDir: source.cacheDir, ended })
  }

  function settle(id: number, result: Effect.Effect<Output, string>): void {
    const job = jobs.get(id)
    jobs.delete(id)
    if (download) announce(download, true)
    job?.resume(result)
  }

  function receive(message: FromThread<Output>): void {
    if (message.kind === "download") announce(message.progress, false)
    else if (message.kind === "text") jobs.get(message.job)?.onText?.(message.text)
    else settle(message.job, message.kind === "done" ? Effect.succeed(message.output) : failed(message.reason))
  }

  function spawn(): Worker {
    // Otherwise ONNX Runtime reports each session to its makers. It reads the process's variables, not the thread's.
    process.env.ORT_DISABLE_TELEMETRY = "1"
    const script = new URL(`${entry}.worker${path.extname(import.meta.filename)}`, import.meta.url)
    return new Worker(script, { workerData: source, execArgv: [] })
      .on("message", receive)
      .on("error", (error: Error) => {
        thread = undefined
        for (const id of jobs.keys()) settle(id, failed(error.message))
      })
  }

  const start = (input?: Input, onText?: Job<Output>["onText"]): Effect.Effect<Output, string> =>
    Effect.callback((resume) => {
      const command = thread ? undefined : runtimeInstallCommand()
      if (command) return resume(Effect.fail(`needs the runtime for embedded models. Install it with \`${command}\`.`))
      thread ??= spawn()
      const job = count++
      jobs.set(job, { resume, onText })
      send({ kind: "start", job, input })
      return Effect.sync(() => {
        jobs.delete(job)
        send({ kind: "cancel", job })
      })
    })

  // Asked to close, not terminated: a thread that is ended inside native code takes the process with it.
  yield* Effect.addFinalizer(() =>
    Effect.callback<void>((resume) => {
      if (download) announce(download, true)
      if (!thread) return resume(Effect.void)
      thread.once("exit", () => resume(Effect.void))
      send({ kind: "close" })
    }),
  )
  return { load: start(), run: start }
})
