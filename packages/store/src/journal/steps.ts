// What the journal keeps of a request's progress, and the reading of it.
//
// A step's id is its path from the request down, so it is the same on every run whatever finishes first:
//   0          the first turn, or the judge that the request was sent to
//   0.2        that turn's second round
//   0.2.1      that round's second tool call (calls and targets count from 0)
//   0.2.1.3    the turn of that call's fourth target
//   1          the review of the answer
//   2          the completion gate, when the runtime itself asks it
import type { ChatReply } from "@village/core/chat/chat-model"
import type { ToolResult } from "@village/core/chat/tool-result"
import type { Decision } from "@village/core/decision/decision-model"
import type { Delivery, DeliveryEnd } from "@village/core/delivery/delivery"
import type { ApprovalAnswer, EventRecord } from "@village/core/events/event"
import type { AskedGate } from "@village/core/assessment/gate-verdict"
import type { Route } from "@village/core/requests/result"
import type { CheckRun } from "@village/core/assessment/check"
import type { ReviewRecord } from "@village/core/assessment/review-record"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Table, write, type Writing } from "./sql.ts"
import { pack, queryPacked } from "./texts.ts"

export const entriesTable: Table = {
  name: "entries",
  // A step holds what a model or a tool said, packed. Events hold no text, and those of one commit share a row, as JSON
  // Lines under the seq of the last. Both are in one table because a commit costs by the pages that it touches.
  create: `
    CREATE TABLE entries (
      request TEXT NOT NULL, step TEXT NOT NULL, seq INTEGER NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,
      PRIMARY KEY (request, seq)
    );
    CREATE VIEW steps AS SELECT * FROM entries WHERE kind <> 'events';
    CREATE VIEW events AS SELECT request, seq, value AS lines FROM entries WHERE kind = 'events';`,
  // All that `judge replay` reads, side by side. Only SQLite indexes a value of any length.
  sqlite: `CREATE INDEX entries_decided ON entries (request, kind, seq, step, value)
    WHERE kind = 'route' OR kind = 'decision';`,
  deletedWith: { request: "request = ?" },
}

/** By kind. A step has at most one value of each. */
export interface StepValues {
  /** A delivery, and a number that orders it among all of its conversation's. */
  admitted: { readonly delivery: Delivery; readonly place: number }
  end: DeliveryEnd
  reply: ChatReply
  decision: Decision
  route: Route
  /** Whom a judge chose in a row's earlier tries. Each keeps its step, and so its progress, whatever the rules now say. */
  targets: { readonly judge: string; readonly to: ReadonlyArray<string> }
  approved: ApprovalAnswer
  /** A side effect is about to begin. */
  started: true
  result: ToolResult
  /** The version of a file that a call read or wrote. */
  seen: { readonly file: string; readonly version: string }
  /** A run of the `index`th required check, with the request's last write at the time and the end of its output. */
  check: CheckRun & { readonly index: number; readonly asOf: number; readonly output: string }
  gate: AskedGate
  review: ReviewRecord
  /**
   * Belongs to no step, and can come many times: the request was set running again, came to be the only one in its process,
   * ceased to be, or was put aside by a clean shutdown.
   */
  process: "resumed" | "alone" | "joined" | "suspended"
}

export type StepKind = keyof StepValues

export type StoredStep = {
  [Kind in StepKind]: {
    readonly seq: number
    readonly step: string
    readonly kind: Kind
    readonly value: StepValues[Kind]
  }
}[StepKind]

/** All that is stored of one request's run so far, each in the order in which it happened. */
export interface Progress {
  readonly events: ReadonlyArray<EventRecord>
  readonly steps: ReadonlyArray<StoredStep>
}

export const isUnder = (step: string, ancestor: string): boolean => step.startsWith(`${ancestor}.`)

const INSERT = "INSERT INTO entries (request, seq, step, kind, value) VALUES (?, ?, ?, ?, ?)"

export function writeStep<Kind extends StepKind>(
  writer: Writing,
  request: string,
  seq: number,
  step: string,
  kind: Kind,
  value: StepValues[Kind],
): void {
  write(writer, INSERT, [request, seq, step, kind, pack(writer, { request }, value)])
}

/** For a request that may have lost its idempotency key to another. */
export function writeStepIfStored(writer: Writing, request: string, { seq, step, kind, value }: StoredStep): void {
  write(
    writer,
    "INSERT INTO entries (request, seq, step, kind, value) SELECT id, CAST(? AS INTEGER), ?, ?, ? FROM requests WHERE id = ?",
    [seq, step, kind, pack(writer, { request, ifStored: true }, value), request],
  )
}

/** `lines` are events as JSON Lines, and `seq` is that of the last. */
export function writeEvents(writer: Writing, request: string, seq: number, lines: string): void {
  write(writer, INSERT, [request, seq, "", "events", lines])
}

/** The records in one row of `events`. */
export const recordsOf = ({ lines }: { readonly lines: string }): Array<EventRecord> =>
  JSON.parse(`[${lines.trimEnd().replaceAll("\n", ",")}]`) as Array<EventRecord>

export const readEvents = (
  store: Store,
  request: string,
  { after = 0, limit = Number.MAX_SAFE_INTEGER } = {},
): Effect.Effect<ReadonlyArray<EventRecord>, JournalError> =>
  query<{ lines: string }>(store, "SELECT lines FROM events WHERE request = ? AND seq > ? ORDER BY seq LIMIT ?", [
    request,
    after,
    limit,
  ]).pipe(
    Effect.map((rows) =>
      rows
        .flatMap(recordsOf)
        .filter(({ seq = 0 }) => seq > after)
        .slice(0, limit),
    ),
  )

export const readSteps = (store: Store, request: string): Effect.Effect<ReadonlyArray<StoredStep>, JournalError> =>
  queryPacked<StoredStep>(store, ["value"], "SELECT seq, step, kind, value FROM steps WHERE request = ? ORDER BY seq", [
    request,
  ])

export const readProgress = (store: Store, request: string): Effect.Effect<Progress, JournalError> =>
  Effect.all({ events: readEvents(store, request), steps: readSteps(store, request) })

/** A request's values of one kind, in order. */
export const readValues = <Kind extends StepKind>(
  store: Store,
  request: string,
  kind: Kind,
): Effect.Effect<ReadonlyArray<StepValues[Kind]>, JournalError> =>
  Effect.map(
    queryPacked<{ value: StepValues[Kind] }>(
      store,
      ["value"],
      "SELECT value FROM steps WHERE request = ? AND kind = ? ORDER BY seq",
      [request, kind],
    ),
    (rows) => rows.map(({ value }) => value),
  )

/** A number that grows whenever one of the request's side effects begins or ends. */
export const lastSideEffect = (store: Store, request: string): Effect.Effect<number, JournalError> =>
  Effect.map(
    query<{ seq: number | null }>(
      store,
      `SELECT max(seq) AS seq FROM steps WHERE request = ?
       AND step IN (SELECT step FROM steps WHERE request = ? AND kind = 'started')`,
      [request, request],
    ),
    ([row]) => row?.seq ?? 0,
  )

const EVENT_ROWS_A_PAGE = 1000

/** Hands over the events of every request from the id `first` on. They are read a page at a time. */
export const forEachEvent = Effect.fnUntraced(function* (
  store: Store,
  first: string,
  use: (record: EventRecord) => void,
): Effect.fn.Return<void, JournalError> {
  let last = { request: first, seq: 0 }
  for (;;) {
    const page = yield* query<typeof last & { lines: string }>(
      store,
      `SELECT request, seq, lines FROM events WHERE (request, seq) > (?, ?) ORDER BY request, seq LIMIT ${EVENT_ROWS_A_PAGE}`,
      [last.request, last.seq],
    )
    for (const record of page.flatMap(recordsOf)) use(record)
    if (page.length < EVENT_ROWS_A_PAGE) return
    last = page.at(-1) ?? last
  }
})
