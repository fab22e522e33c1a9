// Reading stored JSON. The schemas are loaded by the first read, so a run that only writes never builds them.
import { lazyImport } from "@village/core/lazy-import"
import * as Effect from "effect/Effect"

type Schemas = typeof import("./schemas.ts")

export const schemas: Effect.Effect<Schemas> = lazyImport(() => import("./schemas.ts"))

/** As `Effect.map`, with the decoders at hand. */
export const withSchemas =
  <A, B>(decode: (read: A, schemas: Schemas) => B) =>
  <E>(reading: Effect.Effect<A, E>): Effect.Effect<B, E> =>
    Effect.zipWith(reading, schemas, decode)

/** A request's error. */
export const unreadable = (what: string, why: string): string =>
  `the journal's record of this request is damaged: its ${what} cannot be read, as ${why}. ` +
  "Look at what it did with `village trace`, and send it again."
