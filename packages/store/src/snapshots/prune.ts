import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import { JournalError } from "../journal/database.ts"
import { SnapshotDatabase } from "./database.ts"

/** Deletes the snapshots of the requests that are gone, and takes their bytes off the disk. */
export const pruneSnapshots = Effect.fnUntraced(function* (
  dataFolder: string,
  isGone: (request: string) => Effect.Effect<boolean, JournalError>,
): Effect.fn.Return<void, JournalError> {
  const withDatabase = <A>(work: (db: SnapshotDatabase) => A) =>
    Effect.tryPromise({
      try: () => SnapshotDatabase.use(dataFolder, work),
      catch: (error) => new JournalError({ message: `cannot delete snapshots: ${errorMessage(error)}` }),
    })
  const gone = yield* Effect.filter(yield* withDatabase((db) => db.requests()), isGone)
  if (gone.length > 0) yield* withDatabase((db) => db.deleteRequests(gone))
})
