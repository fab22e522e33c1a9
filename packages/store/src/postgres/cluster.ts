// What the daemons of a cluster ask of the database beyond the journal's usual reads and writes.
import type { PgClient } from "@effect/sql-pg/PgClient"
import * as Effect from "effect/Effect"
import type { SqlError } from "effect/sql/SqlError"
import { DAEMONS, type JournalError } from "../journal/database.ts"
import type { Store } from "../journal/journal.ts"
import { AWAKE, type StoredRequest } from "../journal/requests.ts"
import { query } from "../journal/sql.ts"

export type Placed = Pick<StoredRequest, "id" | "conversation">

/** Until the transaction ends. Without it, daemons that count a caller's requests at once would all find the same room. */
export const lockCaller = (store: Store, caller: string): Effect.Effect<void, JournalError> =>
  query(store, "SELECT 1 FROM pg_advisory_xact_lock(hashtext('village caller'), hashtext(?))", [caller])

const STRAY = `${AWAKE} AND origin = 'daemon'`

/** The daemons that have unfinished requests and were not of the cluster. */
export const ownersOutsideCluster = (store: Store): Effect.Effect<ReadonlyArray<string>, JournalError> =>
  Effect.map(
    query<{ owner: string }>(store, `SELECT DISTINCT owner FROM requests WHERE ${STRAY} AND owner <> ?`, [DAEMONS]),
    (rows) => rows.map(({ owner }) => owner),
  )

/** Makes a daemon's unfinished requests the cluster's, and gives them in line. */
export const takeIntoCluster = (store: Store, owner: string): Effect.Effect<ReadonlyArray<Placed>, JournalError> =>
  query(
    store,
    `WITH taken AS (UPDATE requests SET owner = ? WHERE ${STRAY} AND owner = ? RETURNING n, id, conversation)
     SELECT id, conversation FROM taken ORDER BY n`,
    [DAEMONS, owner],
  )

/** The cluster's requests that are awake and arrived before `time`. */
export const unfinishedBefore = (store: Store, time: number): Effect.Effect<ReadonlyArray<Placed>, JournalError> =>
  query(store, `SELECT id, conversation FROM requests WHERE ${AWAKE} AND owner = ? AND created < ?`, [DAEMONS, time])

/** Sends the payloads in one transaction, so that they arrive together and in order. */
export const notify = (
  sql: PgClient,
  channel: string,
  payloads: ReadonlyArray<string>,
): Effect.Effect<void, SqlError> =>
  sql`SELECT count(pg_notify(${channel}, part)) FROM unnest(${payloads}::text[]) AS part`
