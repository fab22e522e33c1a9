// What passes between the village and a model's thread.
import type { DownloadProgress } from "../weights/download.ts"

export type ToThread<Input> =
  /** A job without input only has the model loaded. */
  | { readonly kind: "start"; readonly job: number; readonly input: Input | undefined }
  | { readonly kind: "cancel"; readonly job: number }
  | { readonly kind: "close" }

export type FromThread<Output> =
  | { readonly kind: "download"; readonly progress: DownloadProgress }
  | { readonly kind: "text"; readonly job: number; readonly text: string }
  | { readonly kind: "done"; readonly job: number; readonly output: Output }
  | { readonly kind: "failed"; readonly job: number; readonly reason: string }

export interface Prompt {
  readonly messages: ReadonlyArray<{ readonly role: string; readonly content: string }>
  /** The start of a JSON object. The reply then continues it, and ends when it is whole. */
  readonly opening: string | undefined
  readonly maxTokens: number
  readonly temperature: number
}

export interface Completion {
  readonly text: string
  readonly stop: "end" | "length" | "no_room"
  readonly inputTokens: number
  readonly outputTokens: number
}
