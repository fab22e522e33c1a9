// What passes between the village and a model's thread.
import type { DownloadProgress } from "../weights/download.ts"
import type { ModelSource } from "../weights/install.ts"

export interface ModelJob<Input> {
  readonly source: ModelSource
  /** A job without input only has the model loaded. */
  readonly input: Input | undefined
}

export type ModelProgress = { readonly download: DownloadProgress } | { readonly text: string }

export interface Prompt {
  readonly messages: ReadonlyArray<{ readonly role: string; readonly content: string }>
  /** The start of a JSON object. The reply then continues it, and ends when it is whole. */
  readonly opening: string | undefined
  readonly maxTokens: number
  readonly temperature: number
}

export interface Generation {
  readonly text: string
  readonly stop: "end" | "length" | "no_room"
  readonly inputTokens: number
  readonly outputTokens: number
}
