// Snapshots are kept outside the journal, and last for as long as their requests are in it.
import * as fs from "node:fs"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import { snapshotsFileOf } from "../files/data-folder.ts"
import type { SnapshotDatabase } from "../snapshots/database.ts"
import { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query } from "./sql.ts"

const withSnapshots = <A>(dataFolder: string, work: (db: SnapshotDatabase) => A): Effect.Effect<A, JournalError> =>
  Effect.tryPromise({
    try: async () => (await import("../snapshots/database.ts")).SnapshotDatabase.use(dataFolder, work),
    catch: (error) => new JournalError({ message: `cannot delete from .village/snapshots.db: ${errorMessage(error)}` }),
  })

/** Takes off this machine's disk the snapshots of the requests that have been deleted: all, or those `before` an id. */
export const pruneSnapshots = Effect.fnUntraced(function* (
  store: Store,
  before?: string,
): Effect.fn.Return<void, JournalError> {
  const { dataFolder } = store
  if (dataFolder === undefined || !fs.existsSync(snapshotsFileOf(dataFolder))) return
  const isGone = (id: string) =>
    Effect.map(query(store, "SELECT 1 FROM requests WHERE id = ?", [id]), (rows) => rows.length === 0)
  const kept = yield* withSnapshots(dataFolder, (db) => db.requests())
  const gone = yield* Effect.filter(
    kept.filter((id) => before === undefined || id < before),
    isGone,
  )
  if (gone.length > 0) yield* withSnapshots(dataFolder, (db) => db.deleteRequests(gone))
})
