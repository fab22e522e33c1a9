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

/** The records in one row of `events`. */
export const recordsOf = ({ lines }: { readonly lines: string }): Array<EventRecord> =>
  JSON.parse(`[${lines.trimEnd().replaceAll("\n", ",")}]`) as Array<EventRecord>

export const readEvents = (
  store: Store,
  request: string,
  { after = 0, limit = Number.MAX_SAFE_INTEGER } = {},
): Effect.Effect<ReadonlyArray<EventRecord>, JournalError> =>
  store
    .query<{ lines: string }>("SELECT lines FROM events WHERE request = ? AND seq > ? ORDER BY seq LIMIT ?", [
      request,
      after,
      limit,
    ])
    .pipe(
      Effect.map((rows) =>
        rows
          .flatMap(recordsOf)
          .filter(({ seq = 0 }) => seq > after)
          .slice(0, limit),
      ),
    )

export const readSteps = (store: Store, request: string): Effect.Effect<ReadonlyArray<StoredStep>, JournalError> =>
  store
    .query<{ seq: number; step: string; kind: StepKind; value: string }>(
      "SELECT seq, step, kind, value FROM steps WHERE request = ? ORDER BY seq",
      [request],
    )
    .pipe(Effect.map((rows) => rows.map((row) => ({ ...row, value: JSON.parse(row.value) }) as StoredStep)))

export const readProgress = (store: Store, request: string): Effect.Effect<Progress, JournalError> =>
  Effect.all({ events: readEvents(store, request), steps: readSteps(store, request) })
