// The deliveries of hooks that have a command. One is kept here from before it is acknowledged, so that whichever daemon
// is alive can run its `before`, send its request and call its `onResult`.
import type { Submission } from "@village/core/requests/submission"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { commit, query, type Table, write, type Writing } from "./sql.ts"

/** Longer than senders go on repeating a delivery. */
const KEY_KEPT_MS = 30 * 86_400_000

const DELETE_OLD_KEYS = "DELETE FROM hook_runs WHERE status = 'called_off' AND time < ?"

export const hookRunsTable: Table = {
  name: "hook_runs",
  // status goes from 'unsent' to 'called_off', or else to 'sent' and then 'over'. Only an unsent run has a submission,
  // which is ready once `before` has had its say. A delivery of any hook is 'called_off' once its request is deleted.
  // Such a row is only a key, and goes by its age.
  create: `
    CREATE TABLE hook_runs (
      key TEXT PRIMARY KEY, hook TEXT NOT NULL, time BIGINT NOT NULL, status TEXT NOT NULL, owner TEXT NOT NULL,
      conversation TEXT, customer TEXT, submission TEXT, ready INTEGER NOT NULL DEFAULT 0, request TEXT
    );
    CREATE INDEX hook_runs_at ON hook_runs (status, time);
    CREATE INDEX hook_runs_of ON hook_runs (request);`,
  deletedWith: { request: "request = ?" },
  prune: (store) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => query(store, DELETE_OLD_KEYS, [now - KEY_KEPT_MS])),
}

export interface HookRun {
  /** The idempotency key of its request. */
  readonly key: string
  readonly hook: string
  readonly conversation: string | null
  readonly owner: string
}

export const hasRun = (store: Store, key: string): Effect.Effect<boolean, JournalError> =>
  Effect.map(query(store, "SELECT 1 FROM hook_runs WHERE key = ?", [key]), (rows) => rows.length > 0)

/** Adds nothing if the key is taken. Once it returns, the run would survive a power cut. */
export function addRun(
  store: Store,
  { key, hook, conversation, owner }: HookRun,
  submission: Submission,
  now: number,
): Effect.Effect<void, JournalError> {
  const writer = store.writer()
  write(
    writer,
    `INSERT INTO hook_runs (key, hook, time, status, owner, conversation, customer, submission)
     VALUES (?, ?, ?, 'unsent', ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
    [key, hook, now, owner, conversation, submission.customer ?? null, JSON.stringify(submission)],
  )
  writer.sync()
  return writer.flush
}

/** Oldest first. */
export const unsentRuns = (store: Store): Effect.Effect<ReadonlyArray<HookRun>, JournalError> =>
  query(store, "SELECT key, hook, conversation, owner FROM hook_runs WHERE status = 'unsent' ORDER BY time")

const UNSENT = "key = ? AND owner = ? AND status = 'unsent'"

/** Takes a run that its owner left unsent, unless another process got there first. */
export const adoptRun = (store: Store, { key, owner }: HookRun): Effect.Effect<void, JournalError> =>
  query(store, `UPDATE hook_runs SET owner = ? WHERE ${UNSENT}`, [store.owner, key, owner])

interface Unsent {
  readonly submission: Submission
  readonly isReady: boolean
}

/** What a run is to send, if it has yet to and is this process's. */
export const findUnsent = (store: Store, key: string): Effect.Effect<Unsent | undefined, JournalError> =>
  query<{ submission: string; ready: number }>(store, `SELECT submission, ready FROM hook_runs WHERE ${UNSENT}`, [
    key,
    store.owner,
  ]).pipe(
    Effect.map(([row]) => row && { submission: JSON.parse(row.submission) as Submission, isReady: row.ready === 1 }),
  )

export const markReady = (store: Store, key: string, submission: Submission): Effect.Effect<void, JournalError> =>
  query(store, `UPDATE hook_runs SET submission = ?, ready = 1 WHERE ${UNSENT}`, [
    JSON.stringify(submission),
    key,
    store.owner,
  ])

const EMPTIED = "conversation = NULL, customer = NULL, submission = NULL"
const SETTLE = `UPDATE hook_runs SET ${EMPTIED}, status = ?, request = ? WHERE ${UNSENT}`

/** `isAwaited` says that something is to be done with the request's result. */
export const markSent = (
  store: Store,
  key: string,
  request: string,
  isAwaited: boolean,
): Effect.Effect<void, JournalError> => query(store, SETTLE, [isAwaited ? "sent" : "over", request, key, store.owner])

export const markCalledOff = (store: Store, key: string, now: number): Effect.Effect<void, JournalError> =>
  commit(store, (writer) => {
    write(writer, DELETE_OLD_KEYS, [now - KEY_KEPT_MS])
    write(writer, SETTLE, ["called_off", null, key, store.owner])
  })

/** How a delivery's idempotency key begins. No header can hold a line break, so no caller's key is ever the same. */
export const HOOK_KEY_START = "hook\n"

/** For a request that is being deleted: keeps the keys of its deliveries, so that a repeat does not bring it back. */
export function keepKeysOf(writer: Writing, request: string): void {
  write(
    writer,
    `INSERT INTO hook_runs (key, hook, time, status, owner)
     SELECT key, '', time, 'called_off', '' FROM (
       SELECT idempotency_key AS key, created AS time FROM requests WHERE id = ?
       UNION ALL SELECT settled_key, time FROM waits WHERE request = ?) AS taken
     WHERE key LIKE ? ON CONFLICT (key) DO UPDATE SET status = 'called_off', request = NULL`,
    [request, request, `${HOOK_KEY_START}%`],
  )
}

/** Forgets a run that could not be sent, so that its delivery is taken if it comes again. */
export const dropRun = (store: Store, key: string): Effect.Effect<void, JournalError> =>
  query(store, `DELETE FROM hook_runs WHERE ${UNSENT}`, [key, store.owner])

/** Calls off a customer's deliveries that have yet to become requests, and gives how many. */
export const callOffUnsentOf = (store: Store, customer: string): Effect.Effect<number, JournalError> =>
  query(
    store,
    `UPDATE hook_runs SET ${EMPTIED}, status = 'called_off' WHERE status = 'unsent' AND customer = ? RETURNING key`,
    [customer],
  ).pipe(Effect.map((rows) => rows.length))

export interface EndedRun {
  readonly hook: string
  readonly request: string
}

/** A delivery that answered a question has the request of an earlier one, and the two count as one here. */
export const endedRuns = (store: Store): Effect.Effect<ReadonlyArray<EndedRun>, JournalError> =>
  query(
    store,
    `SELECT DISTINCT hook, request FROM hook_runs
     WHERE status = 'sent' AND (SELECT result IS NOT NULL FROM requests WHERE id = request)
     ORDER BY request`,
  )

/** Whether this process is the one to pass the result on. */
export const claimResult = (store: Store, { hook, request }: EndedRun): Effect.Effect<boolean, JournalError> =>
  Effect.map(
    query(
      store,
      "UPDATE hook_runs SET status = 'over' WHERE hook = ? AND request = ? AND status = 'sent' RETURNING key",
      [hook, request],
    ),
    (rows) => rows.length > 0,
  )
