// The notices that receivers are owed. A row only points at its request or item, so it holds no text of its own.
import { hash } from "node:crypto"
import type { Receiver } from "@village/core/world/world"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Table, write, type Writing } from "./sql.ts"

export const noticesTable: Table = {
  name: "notices",
  // item is null for a request's end. due is null once no more attempts will be made, and failure once one has succeeded.
  // The row stays then, so that a request which is replayed does not tell of the same item again.
  // owner is the process that is making an attempt.
  create: `
    CREATE TABLE notices (
      request TEXT NOT NULL, id TEXT NOT NULL, receiver TEXT NOT NULL, item TEXT, time BIGINT NOT NULL, due BIGINT,
      attempts INTEGER NOT NULL DEFAULT 0, failure TEXT, owner TEXT, PRIMARY KEY (request, id, receiver)
    ) WITHOUT ROWID;
    CREATE INDEX notices_due ON notices (receiver, due) WHERE due IS NOT NULL;
    CREATE INDEX notices_claimed ON notices (receiver, owner) WHERE owner IS NOT NULL;`,
  deletedWith: { request: "request = ?" },
}

/** Stands for the receivers where the writer has no workspace to name them by. A daemon puts them in its place. */
export const UNADDRESSED = "*"

export interface Notice {
  /** Names the event, and so is the same for every attempt and receiver. */
  readonly id: string
  readonly receiver: string
  readonly request: string
  readonly item: string | null
  /** When the event was. */
  readonly time: number
  /** How many have failed. */
  readonly attempts: number
}

/** Goes into the commit of the item, or of the request's result, and is left out if that result was not stored. */
export function addNotice(writer: Writing, { receiver, request, item, time }: Omit<Notice, "id" | "attempts">): void {
  const id = `msg_${hash("sha256", `${request} ${item}`).slice(0, 24)}`
  write(
    writer,
    `INSERT INTO notices (request, id, receiver, item, time, due)
     SELECT id, ?, ?, ?, ?, ? FROM requests WHERE id = ? ${item ? "" : "AND result IS NOT NULL"} ON CONFLICT DO NOTHING`,
    [id, receiver, item, time, time, request],
  )
}

interface Owed {
  readonly receiver: string
  /** When its first notice is. */
  readonly due: number
}

/** It steps from one receiver to the next, so that a long backlog makes it no slower. */
export const receiversOwed = Effect.fnUntraced(function* (store: Store): Effect.fn.Return<Array<Owed>, JournalError> {
  const sql = "SELECT receiver, due FROM notices WHERE due IS NOT NULL AND receiver > ? ORDER BY receiver, due LIMIT 1"
  for (const owed: Array<Owed> = []; ;) {
    const [next] = yield* query<Owed>(store, sql, [owed.at(-1)?.receiver ?? ""])
    if (!next) return owed
    owed.push(next)
  }
})

/** The processes that have claimed any of a receiver's notices. */
export const sendersTo = (store: Store, receiver: string): Effect.Effect<Array<string>, JournalError> =>
  query<{ owner: string }>(store, "SELECT DISTINCT owner FROM notices WHERE owner IS NOT NULL AND receiver = ?", [
    receiver,
  ]).pipe(Effect.map((rows) => rows.map(({ owner }) => owner)))

const UNCLAIMED = "receiver = ? AND due IS NOT NULL AND due <= ? AND owner IS NULL"

/** Takes the one that has been due for longest. No other process gets it too. */
export const claimNotice = (
  store: Store,
  receiver: string,
  now: number,
): Effect.Effect<Notice | undefined, JournalError> =>
  query<Notice>(
    store,
    `UPDATE notices SET owner = ?
     WHERE (request, id) = (SELECT request, id FROM notices WHERE ${UNCLAIMED} ORDER BY due LIMIT 1) AND ${UNCLAIMED}
     RETURNING id, receiver, request, item, time, attempts`,
    [store.owner, receiver, now, receiver, now],
  ).pipe(Effect.map(([notice]) => notice))

/** Frees the notices whose attempts their owner will never finish. */
export const releaseNotices = (store: Store, receiver: string, owner: string): Effect.Effect<void, JournalError> =>
  query(store, "UPDATE notices SET owner = NULL WHERE owner IS NOT NULL AND receiver = ? AND owner = ?", [
    receiver,
    owner,
  ])

/** With no `failure`, the notice has arrived. A failure with no `due` is the last. */
export function recordAttempt(
  store: Store,
  { request, id, receiver }: Notice,
  failure: string | undefined,
  due: number | undefined,
): Effect.Effect<void, JournalError> {
  const writer = store.writer()
  write(
    writer,
    `UPDATE notices SET attempts = attempts + 1, failure = ?, due = ?, owner = NULL
     WHERE request = ? AND id = ? AND receiver = ? AND owner = ?`,
    [failure ?? null, due ?? null, request, id, receiver, store.owner],
  )
  return writer.flush
}

/** Gives `to` the notices that `from` is still owed, of those that it wants and has not had. They are due at once. */
export const passNoticesOn = (
  store: Store,
  from: string,
  to: string,
  wanted: Receiver["on"],
): Effect.Effect<void, JournalError> =>
  query(
    store,
    `UPDATE notices SET receiver = ?, due = time, attempts = 0, failure = NULL, owner = NULL
     WHERE receiver = ? AND due IS NOT NULL
     AND (item IS NULL AND ${wanted.includes("ended")} OR item IS NOT NULL AND ${wanted.includes("waiting")})
     AND NOT EXISTS (SELECT 1 FROM notices AS own
       WHERE own.request = notices.request AND own.id = notices.id AND own.receiver = ?)`,
    [to, from, to],
  )

export const deleteNotice = (writer: Writing, { request, id, receiver }: Notice): void =>
  write(writer, "DELETE FROM notices WHERE request = ? AND id = ? AND receiver = ?", [request, id, receiver])

/** The notices of one receiver that have not arrived for the same reason. */
export interface Undelivered {
  readonly receiver: string
  /** Null before the first attempt. */
  readonly failure: string | null
  readonly isGivenUp: 0 | 1
  readonly count: number
  /** When the oldest's event was, and the oldest of their requests. */
  readonly since: number
  readonly request: string
}

export const listUndelivered = (store: Store): Effect.Effect<ReadonlyArray<Undelivered>, JournalError> =>
  query(
    store,
    `SELECT receiver, failure, CASE WHEN due IS NULL THEN 1 ELSE 0 END AS "isGivenUp", count(*) AS count,
       min(time) AS since, min(request) AS request
     FROM notices WHERE due IS NOT NULL OR failure IS NOT NULL GROUP BY 1, 2, 3 ORDER BY since`,
  )
