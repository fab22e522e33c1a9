// What the `local` decision model needs of a sentence model. The runtime supplies it.
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

export class EmbedError extends Data.TaggedError("EmbedError")<{
  /** What went wrong, and what to do. */
  readonly message: string
}> {}

export interface Embedder {
  /** Vectors from embedders of different names cannot be compared. */
  readonly name: string
  /** A vector of length 1 for each text, however long. The first call loads the model, and may download it. */
  readonly embed: (texts: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Float32Array>, EmbedError>
}
