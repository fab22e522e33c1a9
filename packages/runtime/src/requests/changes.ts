// Seeing and undoing what a request changed, from any process on the machine where it ran.
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { Undoing } from "@village/core/requests/file-change"
import type { JournalError } from "@village/store/journal/database"
import type { StoredRequest } from "@village/store/journal/requests"
import * as Effect from "effect/Effect"
import type { Snapshots } from "../state/snapshots.ts"

const mustBeKept = Effect.fnUntraced(function* (snapshots: Snapshots, { id, result }: StoredRequest) {
  if (!result?.changedFiles?.length || (yield* snapshots.has(id))) return
  return yield* invalid(
    `the snapshots of the request ${id} are not here`,
    "They are kept in .village/snapshots.db, on the machine that ran it.",
  )
})

/** In git's format. For a request that has not ended, it is what its finished writes have changed. */
export const diffOfRequest = (
  snapshots: Snapshots,
  stored: StoredRequest,
): Effect.Effect<string, Invalid | JournalError> =>
  Effect.andThen(mustBeKept(snapshots, stored), snapshots.diff(stored.id))

export const undoRequest = (
  snapshots: Snapshots,
  stored: StoredRequest,
): Effect.Effect<Undoing, Invalid | JournalError> =>
  stored.result
    ? Effect.andThen(mustBeKept(snapshots, stored), snapshots.undo(stored.id))
    : invalid(
        `the request ${stored.id} has not ended, and may write again`,
        `Run \`village cancel ${stored.id}\` first.`,
      )
