// Brings a journal to today's format, in one transaction: an upgrade that is cut short leaves it as it was.
import * as Effect from "effect/Effect"
import { JournalError } from "../journal/database.ts"
import { TABLES } from "../journal/tables.ts"
import type { Upgrading } from "./upgrading.ts"

const IN_USE =
  "The journal must be upgraded, but a process of an older Village is still using it. " +
  "Stop that process, and try again: its unfinished requests can then be resumed."

/** `version` is 0 for a database that is empty. */
export const upgrade = Effect.fnUntraced(function* (
  journal: Upgrading,
  version: number,
): Effect.fn.Return<void, JournalError> {
  if (version === 0) return yield* Effect.forEach(TABLES, journal.create, { discard: true })
  const ensureUnused = Effect.flatMap(journal.isInUse, (inUse) =>
    inUse ? new JournalError({ message: IN_USE }) : Effect.void,
  )
  yield* ensureUnused
  const { upgradeVersion1 } = yield* Effect.promise(() => import("./version-1.ts"))
  yield* upgradeVersion1(journal)
  // One that started meanwhile has seen the old version, and is waiting to write.
  yield* ensureUnused
})
