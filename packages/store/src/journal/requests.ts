// The journal's record of requests: what was asked, who runs it, and how it ended.
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import type { Addressed } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { ASIDE, type JournalError, type Param } from "./database.ts"
import { unreadable, withSchemas } from "./decoding.ts"
import type { Store } from "./journal.ts"
import { marks, query, type Table, write, type Writing } from "./sql.ts"
import { pack, queryPacked } from "./texts.ts"
import { failedResult } from "./unstored.ts"

// Every unfinished request is one or the other. Each has its own index, so those asleep slow no look at the others.
export const AWAKE = "result IS NULL AND wakes IS NULL"
export const ASLEEP = "result IS NULL AND wakes IS NOT NULL"
/** Asleep, with places in its conversation's inboxes. */
export const HOLDING = `${ASLEEP} AND owner <> '${ASIDE}'`

export const UNFINISHED_INDEXES = [
  `CREATE INDEX requests_awake ON requests (conversation) WHERE ${AWAKE}`,
  `CREATE INDEX requests_holding ON requests (conversation) WHERE ${HOLDING}`,
  `CREATE INDEX requests_due ON requests (wakes, owner, origin) WHERE ${ASLEEP}`,
]

/** Partial, so that a request which has no caller and no customer adds to neither. */
export const SENDER_INDEXES = [
  "CREATE INDEX requests_of_caller ON requests (caller, id) WHERE caller IS NOT NULL",
  `CREATE INDEX requests_awake_of_caller ON requests (caller) WHERE caller IS NOT NULL AND ${AWAKE}`,
  "CREATE INDEX requests_of_customer ON requests (customer, id) WHERE customer IS NOT NULL",
]

export const requestsTable: Table = {
  name: "requests",
  // n is the order in which processes get their turn at a conversation.
  // A request that names no conversation starts one with its own id. result and submitted are packed.
  // wakes is the deadline of one that is asleep, and slept is its `SleepState`. needs is a JSON list of tools.
  create: `
    CREATE TABLE requests (
      n INTEGER PRIMARY KEY,
      id TEXT NOT NULL UNIQUE,
      conversation TEXT NOT NULL,
      created BIGINT NOT NULL,
      origin TEXT NOT NULL,
      owner TEXT NOT NULL,
      workspace TEXT NOT NULL,
      idempotency_key TEXT,
      result TEXT,
      submitted TEXT NOT NULL,
      wakes BIGINT,
      slept TEXT,
      needs TEXT,
      caller TEXT,
      customer TEXT
    );
    ${[...UNFINISHED_INDEXES, ...SENDER_INDEXES].join(";")};
    CREATE INDEX requests_named ON requests (conversation) WHERE conversation <> id;
    CREATE UNIQUE INDEX requests_keyed ON requests (idempotency_key) WHERE idempotency_key IS NOT NULL;`,
  deletedWith: { request: "id = ?" },
}

/** A daemon resumes its own kind by itself. The others wait for `village resume`. */
export type Origin = "daemon" | "direct"

/** What a request takes with it into sleep, since its steps do not say. */
export interface SleepState {
  readonly isStreamed: boolean
  /** By step: how much of `askTimeoutSecs` each of its open turns has used. */
  readonly workedMs: Readonly<Record<string, number>>
}

export interface StoredRequest {
  readonly id: string
  readonly conversation: string
  readonly created: number
  readonly origin: Origin
  readonly owner: string
  /** The digest of the workspace as the request first saw it. */
  readonly workspace: string
  readonly submission: Addressed
  readonly result?: RequestResult | undefined
  /** It only waits for a person, and no process is running it. */
  readonly isAsleep?: boolean
  /** As of when it last fell asleep. */
  readonly slept?: SleepState | undefined
  /** Set once it has waited for a person: the library's own tools that a process must have to run it on. */
  readonly needs?: ReadonlyArray<string> | undefined
}

/** Whether it has ever put a message, a question or a label to a person. It then goes on without its caller. */
export const hasWaited = ({ needs }: StoredRequest): boolean => needs !== undefined

type Row = Omit<StoredRequest, "submission" | "result" | "needs"> &
  Readonly<Record<"submission" | "result" | "wakes", unknown>> &
  Readonly<Record<"sleepState" | "needs", string | null>>

export const needsIn = (column: string | null): ReadonlyArray<string> | undefined =>
  column === null ? undefined : (JSON.parse(column) as ReadonlyArray<string>)

type Found = Effect.Effect<ReadonlyArray<StoredRequest>, JournalError>

/** `where` is SQL, and may end with an order and a limit. */
const select = (store: Store, where: string, params: ReadonlyArray<Param> = []): Found =>
  queryPacked<Row>(
    store,
    ["submission", "result"],
    `SELECT id, conversation, created, origin, owner, workspace, submitted AS submission, result, wakes, needs,
       slept AS "sleepState"
     FROM requests WHERE ${where}`,
    params,
  ).pipe(
    withSchemas((rows, { decodeSubmission, decodeResult }) =>
      rows.map(({ wakes, sleepState, needs, ...columns }): StoredRequest => {
        const slept = sleepState === null ? undefined : (JSON.parse(sleepState) as SleepState)
        const row = { ...columns, isAsleep: wakes !== null, slept, needs: needsIn(needs) }
        // A row that does not decode counts as failed, and takes no other request with it.
        const failed = (what: string) => (why: string) => failedResult(row, unreadable(what, why))
        const result =
          row.result === null
            ? store.unstored.failureOf(row)
            : Result.getOrElse(decodeResult(row.result), failed("result"))
        return Result.match(decodeSubmission(row.submission), {
          onSuccess: (submission) => ({ ...row, submission, result }),
          onFailure: (why) => ({
            ...row,
            submission: { to: "", message: "" },
            result: result ?? failed("message")(why),
          }),
        })
      }),
    ),
  )

export { select as selectRequests }

export const findRequest = (store: Store, id: string): Effect.Effect<StoredRequest | undefined, JournalError> =>
  Effect.map(select(store, "id = ?", [id]), ([found]) => found)

/** The request that has this idempotency key. */
export const findKeyed = (store: Store, key: string): Effect.Effect<StoredRequest | undefined, JournalError> =>
  Effect.map(select(store, "idempotency_key = ?", [key]), ([found]) => found)

const KEY_BETWEEN = "idempotency_key > ? AND idempotency_key < ?"

/** Idempotency keys that lie strictly between two. */
export type KeyRange = readonly [after: string, before: string]

/** In the order of their keys. */
export const firstKeyed = (store: Store, keys: KeyRange, limit: number): Found =>
  select(store, `${KEY_BETWEEN} ORDER BY idempotency_key LIMIT ?`, [...keys, limit])

export const lastKeyed = (store: Store, keys: KeyRange): Effect.Effect<StoredRequest | undefined, JournalError> =>
  Effect.map(select(store, `${KEY_BETWEEN} ORDER BY idempotency_key DESC LIMIT 1`, keys), ([found]) => found)

export const unfinishedKeyed = (store: Store, keys: KeyRange): Found =>
  select(store, `${KEY_BETWEEN} AND result IS NULL`, keys)

/** The first `limit` whose ids begin with `start`. */
export const findByIdStart = (store: Store, start: string, limit: number): Found =>
  Effect.map(select(store, "id >= ? ORDER BY id LIMIT ?", [start, limit]), (next) =>
    next.filter(({ id }) => id.startsWith(start)),
  )

export interface RequestFilter {
  /** A request's id. */
  readonly before?: string | undefined
  readonly conversation?: string | undefined
  readonly caller?: string | undefined
  readonly customer?: string | undefined
}

function conditionOf({ before, conversation, caller, customer }: RequestFilter) {
  // Each half of the second condition has an index of its own.
  const where = [
    before ? "id < ?" : "TRUE",
    conversation ? "(id = ? OR conversation = ? AND conversation <> id)" : "TRUE",
    caller ? "caller = ?" : "TRUE",
    customer ? "customer = ?" : "TRUE",
  ]
  const params = [before, conversation, conversation, caller, customer].flatMap((given) => given || [])
  return { where: where.join(" AND "), params }
}

/** The newest first. */
export function listRequests(store: Store, limit: number, filter: RequestFilter = {}): Found {
  const { where, params } = conditionOf(filter)
  return select(store, `${where} ORDER BY id DESC LIMIT ?`, [...params, limit])
}

export function countRequests(store: Store, filter: RequestFilter): Effect.Effect<number, JournalError> {
  const { where, params } = conditionOf(filter)
  const counted = query<{ count: number }>(store, `SELECT count(*) AS count FROM requests WHERE ${where}`, params)
  return Effect.map(counted, ([row]) => row?.count ?? 0)
}

/** Spelt so that each half has an index. */
export const IN_CONVERSATION = "(id = ? AND conversation = id OR conversation = ? AND conversation <> id)"

/** Oldest first. */
export const requestsIn = (store: Store, conversation: string): Found =>
  select(store, `${IN_CONVERSATION} ORDER BY id`, [conversation, conversation])

/** Oldest first. */
export const unfinishedIn = (store: Store, conversation: string): Found =>
  select(store, `${IN_CONVERSATION} AND result IS NULL ORDER BY id`, [conversation, conversation])

/** Those that are unfinished and not asleep, oldest first. */
export const awakeIn = (store: Store, conversation: string): Found =>
  select(store, `conversation = ? AND ${AWAKE} ORDER BY id`, [conversation])

/** Those that hold it, oldest first. */
export const asleepIn = (store: Store, conversation: string): Found =>
  select(store, `conversation = ? AND ${HOLDING} ORDER BY id`, [conversation])

/** This owner's that are awake, in line: those of `ids`, and with `begun` all that have a step too. Only PostgreSQL takes this. */
export const unfinishedOf = (
  store: Store,
  conversation: string,
  { ids, begun }: { readonly ids: ReadonlyArray<string>; readonly begun: boolean },
): Found =>
  select(
    store,
    `conversation = ? AND ${AWAKE} AND owner = ? AND (id = ANY (string_to_array(?, ' '))
     ${begun ? "OR EXISTS (SELECT 1 FROM steps WHERE request = requests.id)" : ""}) ORDER BY n`,
    [conversation, store.owner, ids.join(" ")],
  )

const any = (store: Store, where: string, params: ReadonlyArray<Param>): Effect.Effect<boolean, JournalError> =>
  Effect.map(query(store, `SELECT id FROM requests WHERE ${where} LIMIT 1`, params), (rows) => rows.length > 0)

export const isUnfinished = (store: Store, id: string): Effect.Effect<boolean, JournalError> =>
  any(store, "id = ? AND result IS NULL", [id])

/** Whether any other request of the same origin is unfinished and awake. */
export const hasUnfinishedPeer = (store: Store, { id, origin }: StoredRequest): Effect.Effect<boolean, JournalError> =>
  any(store, `${AWAKE} AND origin = ? AND id <> ?`, [origin, id])

/** Whether a later request has come to the conversation, whichever process took it. */
export const hasLaterRequest = (store: Store, conversation: string, id: string): Effect.Effect<boolean, JournalError> =>
  any(store, "conversation = ? AND conversation <> id AND n > (SELECT n FROM requests WHERE id = ?)", [
    conversation,
    id,
  ])

export const newestRequestId = (store: Store): Effect.Effect<string | undefined, JournalError> =>
  Effect.map(query<{ id: string }>(store, "SELECT id FROM requests ORDER BY id DESC LIMIT 1"), ([row]) => row?.id)

/** An unfinished request, as far as it says who has its conversation. */
export type Held = Required<Pick<StoredRequest, "id" | "owner" | "isAsleep">>

const selectHeld = (
  store: Store,
  sql: string,
  params: ReadonlyArray<Param>,
): Effect.Effect<Array<Held>, JournalError> =>
  Effect.map(query<{ id: string; owner: string; asleep: number }>(store, sql, params), (rows) =>
    rows.map(({ id, owner, asleep }) => ({ id, owner, isAsleep: asleep === 1 })),
  )

/** The first `limit` in line of those that are awake, and then as many that sleep over an approval as there is room for. */
export const listUnfinished = (store: Store, limit: number): Effect.Effect<ReadonlyArray<Held>, JournalError> =>
  selectHeld(
    store,
    `SELECT id, owner, 0 AS asleep, n FROM requests WHERE n IN (SELECT n FROM requests WHERE ${AWAKE})
     UNION ALL SELECT * FROM (SELECT id, owner, 1, n FROM requests WHERE ${HOLDING} ORDER BY conversation LIMIT ?) AS first
     ORDER BY asleep, n LIMIT ?`,
    [limit, limit],
  )

/** Which other processes have requests that are awake, and in which conversations. A daemon sees only daemons' requests. */
export const unfinishedElsewhere = (
  store: Store,
  origin: Origin,
): Effect.Effect<ReadonlyArray<Pick<StoredRequest, "conversation" | "owner" | "needs">>, JournalError> =>
  query<{ conversation: string; owner: string; needs: string | null }>(
    store,
    `SELECT DISTINCT conversation, owner, needs FROM requests WHERE ${AWAKE} AND owner <> ?
     ${origin === "daemon" ? "AND origin = 'daemon'" : ""}`,
    [store.owner],
  ).pipe(Effect.map((rows) => rows.map((row) => ({ ...row, needs: needsIn(row.needs) }))))

export const noSuchRequest = (id: string): Invalid =>
  invalid(`there is no request \`${id}\``, "`village logs` shows each request's id.")

/** Only a request's owner ends it, and only once. */
export function writeResult(writer: Writing, owner: string, result: RequestResult): void {
  const { request } = result
  const sql = "UPDATE requests SET result = ? WHERE id = ? AND owner = ? AND result IS NULL"
  write(writer, sql, [pack(writer, { request }, result), request, owner])
}

/**
 * Takes a conversation's awake requests from their owners, unless another process got there first. They go to the
 * back of the line together, behind any live process that has come to the conversation since.
 */
export const takeOver = (
  store: Store,
  conversation: string,
  owners: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<string>, JournalError> =>
  query<{ id: string }>(
    store,
    `UPDATE requests SET owner = ?, n = n + 1 + (SELECT max(n) FROM requests)
         - (SELECT min(n) FROM requests WHERE conversation = ? AND ${AWAKE})
       WHERE conversation = ? AND owner IN (${marks(owners.length)}) AND ${AWAKE} RETURNING id`,
    [store.owner, conversation, conversation, ...owners],
  ).pipe(Effect.map((rows) => rows.map(({ id }) => id).toSorted()))

/** Who stands before a request in its conversation: one for each owner that has any asleep, and each other owner ahead. */
export const holdersAhead = (
  store: Store,
  { id, conversation }: StoredRequest,
): Effect.Effect<ReadonlyArray<Held>, JournalError> =>
  selectHeld(
    store,
    `SELECT min(id) AS id, owner, 0 AS asleep FROM requests
     WHERE conversation = ? AND ${AWAKE} AND owner <> ? AND n < (SELECT n FROM requests WHERE id = ?) GROUP BY owner
     UNION ALL SELECT min(id), owner, 1 FROM requests WHERE conversation = ? AND ${HOLDING} GROUP BY owner
     ORDER BY asleep, owner`,
    [conversation, store.owner, id, conversation],
  )

/** A request that waits goes on with the history that it had, so what was not yet `?` ms old when it came must stay. */
const IS_REMEMBERED = `EXISTS (SELECT 1 FROM requests AS waiter
  WHERE waiter.conversation = requests.conversation AND waiter.conversation <> waiter.id AND waiter.result IS NULL
  AND (waiter.wakes IS NOT NULL OR waiter.needs IS NOT NULL) AND waiter.id > requests.id
  AND waiter.created - requests.created <= ?)`

/** For a row of a table that has a `request` and a `conversation`. It never holds for a fork's copy. */
export const hasItsRequest = (table: string): string =>
  `EXISTS (SELECT 1 FROM requests WHERE id = ${table}.request AND conversation = ${table}.conversation)`

/** The oldest `limit` that have ended, of those before the id `first`. Retention keeps a request for `keptMs`. */
export const endedBefore = (
  store: Store,
  first: string,
  keptMs: number,
  limit: number,
): Effect.Effect<ReadonlyArray<Pick<StoredRequest, "id" | "conversation">>, JournalError> =>
  query(
    store,
    `SELECT id, conversation FROM requests WHERE id < ? AND result IS NOT NULL AND NOT ${IS_REMEMBERED} ORDER BY id LIMIT ?`,
    [first, keptMs, limit],
  )
