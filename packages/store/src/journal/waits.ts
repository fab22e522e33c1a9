// The inbox: what requests are waiting for from people. It is in the journal, so that any process can settle an item.
import { hash } from "node:crypto"
import type { PendingAudit } from "@village/core/learning/taught"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import type { ApprovalRequest } from "@village/core/requests/approval"
import { linesOf } from "@village/core/requests/approval-lines"
import type {
  AnsweredQuestion,
  InboxItem,
  InboxPage,
  ItemContext,
  ItemDetail,
  ItemQuestion,
  Settled,
} from "@village/core/requests/inbox"
import * as Effect from "effect/Effect"
import { type JournalError, NEVER, type Param } from "./database.ts"
import type { Store } from "./journal.ts"
import { marks, query, type Table, write, type Writing } from "./sql.ts"
import { readSteps } from "./steps.ts"
import { pack, queryPacked } from "./texts.ts"

export const waitsTable: Table = {
  name: "waits",
  // An item is open, then settled, and closed once its request has stored the settlement as a step or waits no more. The
  // row is kept for as long as its request, so that a late answer can be told from a wrong id.
  // An audit has no request waiting for it, so it outlasts its own, and is closed as it is answered.
  // asked is packed. settled_key is the idempotency key of the message that answered a question.
  create: `
    CREATE TABLE waits (
      n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, request TEXT NOT NULL, conversation TEXT NOT NULL,
      kind TEXT NOT NULL, recipient TEXT NOT NULL, time BIGINT NOT NULL, expires BIGINT NOT NULL, status TEXT NOT NULL,
      settlement TEXT, settled_key TEXT, asked TEXT NOT NULL
    );
    CREATE INDEX waits_of_request ON waits (request);
    CREATE INDEX waits_open ON waits (n) WHERE status = 'open';
    CREATE INDEX waits_open_to ON waits (recipient, n) WHERE status = 'open';
    CREATE INDEX waits_open_approvals ON waits (kind, n) WHERE status = 'open' AND kind = 'approval';
    CREATE INDEX waits_open_questions ON waits (conversation, kind, n) WHERE status = 'open' AND kind = 'question';
    CREATE INDEX waits_open_audits ON waits (kind, expires) WHERE status = 'open' AND kind = 'audit';
    CREATE INDEX waits_settled ON waits (request) WHERE status = 'settled';
    CREATE INDEX waits_keyed ON waits (settled_key) WHERE settled_key IS NOT NULL;`,
  deletedWith: { request: "request = ?" },
}

export interface AskedOfTeacher extends ItemContext {
  readonly judge: string
  readonly text: string
  /** `ItemQuestion`s as JSON. As one large text, they are stored once for all of a judge's items. */
  readonly questions: string
}

/** What a person is asked. */
export type Asked =
  | { readonly kind: "message" | "question"; readonly asked: ItemContext & { readonly text: string } }
  | { readonly kind: "label"; readonly asked: AskedOfTeacher }
  | { readonly kind: "audit"; readonly asked: AskedOfTeacher & { readonly audit: PendingAudit } }
  | { readonly kind: "approval"; readonly asked: ApprovalRequest }

export type Wait = Omit<InboxItem, "kind" | "text"> & Asked & { readonly expires: number }

type StoredWait = Wait & { readonly n: number; readonly isOpen: number; readonly settlement: string | null }

/** A request that is resumed asks under the same id. */
export const waitId = (request: string, step: string): string => hash("sha256", `${request} ${step}`).slice(0, 16)

/** One that a former run added keeps its time, and any settlement. */
export function addWait(writer: Writing, { id, request, conversation, kind, to, time, expires, asked }: Wait): void {
  write(
    writer,
    `INSERT INTO waits (id, request, conversation, kind, recipient, time, expires, status, asked)
     VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?) ON CONFLICT (id) DO UPDATE SET status = 'open' WHERE waits.status = 'closed'`,
    [id, request, conversation, kind, to, time, expires, pack(writer, { request }, asked)],
  )
}

const CLOSE = "UPDATE waits SET status = 'closed', settlement = NULL WHERE status <> 'closed'"

export const closeWait = (writer: Writing, id: string): void => write(writer, `${CLOSE} AND id = ?`, [id])

/** Nothing else closes the audits that have expired, which every listing would have to pass over. */
export function addAudit(writer: Writing, audit: Wait & { readonly kind: "audit" }): void {
  write(writer, `${CLOSE} AND status = 'open' AND kind = 'audit' AND expires <= ?`, [audit.time])
  addWait(writer, audit)
}

const AWAITED_BY = "request = ? AND kind <> 'audit'"

/** Closes all that a request waits for, but those with the ids `kept`. */
export function closeWaits(writer: Writing, request: string, kept: ReadonlyArray<string> = []): void {
  const others = kept.length > 0 ? `AND id NOT IN (${marks(kept.length)})` : ""
  write(writer, `${CLOSE} AND ${AWAITED_BY} ${others}`, [request, ...kept])
}

/** `?` is the time. A timeout or a cancel ends an item at once, though no process may be there to act on it. */
const OPEN = `status = 'open' AND expires > ? AND (kind = 'audit' OR (SELECT result IS NULL FROM requests WHERE id = waits.request)
  AND NOT EXISTS (SELECT 1 FROM cancellations WHERE request = waits.request))`

const COLUMNS = `n, id, kind, recipient AS "to", request, conversation, time, expires, asked`

const atNow = <A, E>(use: (now: number) => Effect.Effect<A, E>): Effect.Effect<A, E> =>
  Effect.clockWith((clock) => use(clock.currentTimeMillisUnsafe()))

/** `where` is SQL, and ends with an order. */
const selectOpen = (store: Store, where: string, params: ReadonlyArray<Param>) =>
  atNow((now) =>
    queryPacked<Wait & { readonly n: number }>(
      store,
      ["asked"],
      `SELECT ${COLUMNS} FROM waits WHERE ${OPEN} AND ${where}`,
      [now, ...params],
    ),
  )

export function itemOf(wait: Wait): InboxItem {
  const { id, kind, to, request, conversation, time } = wait
  const text = wait.kind === "approval" ? linesOf(wait.asked).join("\n") : wait.asked.text
  const item = { id, kind, to, request, conversation, text, time }
  if (wait.kind !== "label" && wait.kind !== "audit") return item
  return { ...item, judge: wait.asked.judge, questions: JSON.parse(wait.asked.questions) as Array<ItemQuestion> }
}

function contextOf(wait: Wait): ItemContext {
  if (wait.kind === "approval") return { from: wait.asked.agent }
  return wait.kind === "label" || wait.kind === "audit" ? { from: wait.asked.from } : wait.asked
}

const settledIn = ({ settlement }: StoredWait): Settled | undefined =>
  settlement === null ? undefined : (JSON.parse(settlement) as Settled)

export const findWait = (
  store: Store,
  id: string,
): Effect.Effect<
  (Wait & { readonly isOpen: boolean; readonly settled: Settled | undefined }) | undefined,
  JournalError
> =>
  atNow((now) =>
    queryPacked<StoredWait>(
      store,
      ["asked"],
      `SELECT ${COLUMNS}, settlement, CASE WHEN ${OPEN} THEN 1 ELSE 0 END AS "isOpen" FROM waits WHERE id = ?`,
      [now, id],
    ),
  ).pipe(Effect.map(([row]) => row && { ...row, isOpen: row.isOpen === 1, settled: settledIn(row) }))

const detailOf = (wait: Wait, isOpen: boolean): ItemDetail => ({
  ...itemOf(wait),
  ...contextOf(wait),
  isOpen,
  ...(wait.expires < NEVER && { expires: wait.expires }),
})

/** An item with why it came, whether or not it still waits. */
export const findItem = (store: Store, id: string): Effect.Effect<ItemDetail | undefined, JournalError> =>
  Effect.map(findWait(store, id), (wait) => wait && detailOf(wait, wait.isOpen))

/** An item that its request has yet to act on. With no `settled`, its time is up. */
export type DueItem = ItemDetail & { readonly settled: Settled | undefined }

export const dueItemsOf = (store: Store, request: string, now: number): Effect.Effect<Array<DueItem>, JournalError> =>
  queryPacked<StoredWait>(
    store,
    ["asked"],
    `SELECT ${COLUMNS}, settlement FROM waits
     WHERE ${AWAITED_BY} AND (status = 'settled' OR status = 'open' AND expires <= ?)`,
    [request, now],
  ).pipe(Effect.map((rows) => rows.map((row) => ({ ...detailOf(row, false), settled: settledIn(row) }))))

export interface InboxFilter {
  /** A person's id, or `user`. */
  readonly to?: string | undefined
  /** The `next` of the page before. */
  readonly after?: string | undefined
  readonly limit?: number | undefined
}

const PAGE = 100

export const listInbox = Effect.fnUntraced(function* (
  store: Store,
  { to, after = "0", limit = PAGE }: InboxFilter = {},
): Effect.fn.Return<InboxPage, Invalid | JournalError> {
  if (!/^\d{1,15}$/.test(after))
    return yield* invalid(`${quoted(after)} is no place in the inbox`, "Give the `next` of the page before.")
  const page = "n > ? ORDER BY n LIMIT ?"
  const params = [Number(after), limit + 1]
  const rows = yield* to === undefined
    ? selectOpen(store, page, params)
    : selectOpen(store, `recipient = ? AND ${page}`, [to, ...params])
  const shown = rows.slice(0, limit)
  return { items: shown.map(itemOf), next: rows.length > limit ? String(shown.at(-1)?.n) : null }
})

/** What a request is waiting for, oldest first. */
export const itemsOf = (store: Store, request: string): Effect.Effect<Array<InboxItem>, JournalError> =>
  Effect.map(selectOpen(store, AWAITED_BY, [request]), (rows) => rows.toSorted((a, b) => a.n - b.n).map(itemOf))

/** Those that are open, oldest first. */
export const questionsIn = (store: Store, conversation: string): Effect.Effect<ReadonlyArray<Wait>, JournalError> =>
  selectOpen(store, "kind = 'question' AND conversation = ? ORDER BY n", [conversation])

/** Oldest first, with those whose answers the request has yet to read. */
export const answeredQuestions = Effect.fnUntraced(function* (
  store: Store,
  request: string,
): Effect.fn.Return<Array<AnsweredQuestion>, JournalError> {
  // Read before the steps, so that an answer which becomes one in between is not missed.
  const unread = yield* dueItemsOf(store, request, 0)
  const byItem = new Map<string, AnsweredQuestion>()
  for (const { step, kind, value } of yield* readSteps(store, request, ["question"]))
    if (kind === "question") byItem.set(waitId(request, step), value)
  for (const { id, kind, from = "", text, settled } of unread)
    if (kind === "question" && settled && "answer" in settled) byItem.set(id, { from, question: text, ...settled })
  return [...byItem.values()]
})

/** The request whose question was answered by the message with this idempotency key. */
export const answeredUnder = (store: Store, key: string): Effect.Effect<string | undefined, JournalError> =>
  Effect.map(
    query<{ request: string }>(store, "SELECT request FROM waits WHERE settled_key = ?", [key]),
    ([row]) => row?.request,
  )

export interface WaitingApproval extends ApprovalRequest {
  readonly id: string
  readonly status: "waiting"
  readonly time: number
}

export interface ApprovalFilter {
  readonly request?: string | undefined
  /** Only this many, of the newest. */
  readonly last?: number | undefined
}

const NEWEST_APPROVALS = "kind = 'approval' ORDER BY n DESC LIMIT ?"

/** Oldest first. */
export const listWaitingApprovals = (
  store: Store,
  { request, last = Number.MAX_SAFE_INTEGER }: ApprovalFilter = {},
): Effect.Effect<ReadonlyArray<WaitingApproval>, JournalError> =>
  Effect.map(
    request === undefined
      ? selectOpen(store, NEWEST_APPROVALS, [last])
      : selectOpen(store, `request = ? AND ${NEWEST_APPROVALS}`, [request, last]),
    (rows) =>
      rows
        .flatMap(({ id, time, kind, asked }): Array<WaitingApproval> =>
          kind === "approval" ? [{ id, status: "waiting", ...asked, time }] : [],
        )
        .reverse(),
  )

/** The ids of the `last` newest that are open, oldest first. */
export const newestApprovals = (store: Store, last: number): Effect.Effect<Array<string>, JournalError> =>
  atNow((now) =>
    query<{ id: string }>(store, `SELECT id FROM waits WHERE ${OPEN} AND ${NEWEST_APPROVALS}`, [now, last]),
  ).pipe(Effect.map((rows) => rows.map(({ id }) => id).reverse()))

/** The `last` newest open items that a request waits for. */
export const newestWaits = (
  store: Store,
  last: number,
): Effect.Effect<ReadonlyArray<Pick<Wait, "id" | "request">>, JournalError> =>
  atNow((now) =>
    query<Pick<Wait, "id" | "request">>(
      store,
      `SELECT id, request FROM waits WHERE ${OPEN} AND kind <> 'audit' ORDER BY n DESC LIMIT ?`,
      [now, last],
    ),
  )

/** Gives the request that waits for it, if it was still open. Only its first settlement counts. */
export const settleWait = (
  store: Store,
  { id, kind }: Pick<Wait, "id" | "kind">,
  settlement: Settled,
  key?: string,
): Effect.Effect<string | undefined, JournalError> =>
  atNow((now) =>
    query<{ request: string }>(
      store,
      `UPDATE waits SET status = 'settled', settlement = ?, settled_key = ? WHERE id = ? AND kind = ? AND ${OPEN}
       RETURNING request`,
      [JSON.stringify(settlement), key ?? null, id, kind, now],
    ),
  ).pipe(Effect.map(([row]) => row?.request))

/** False if it was no longer open. */
export const closeAudit = (store: Store, id: string): Effect.Effect<boolean, JournalError> =>
  atNow((now) => query(store, `${CLOSE} AND id = ? AND ${OPEN} RETURNING id`, [id, now])).pipe(
    Effect.map((rows) => rows.length > 0),
  )

/** Settles it as timed out, unless an answer got in first. */
export const expireWait = (store: Store, id: string): Effect.Effect<void, JournalError> =>
  query(store, "UPDATE waits SET status = 'settled', settlement = ? WHERE id = ? AND status = 'open'", [
    JSON.stringify({ timeout: true } satisfies Settled),
    id,
  ])
