import * as Schema from "effect/Schema"
import { CompletionReport } from "../assessment/completion-report.ts"
import { ReviewRecord } from "../assessment/review-record.ts"
import { InboxItem } from "./inbox.ts"

export const FinalStatus = Schema.Literals([
  "answered",
  "failed",
  "budget_exhausted",
  "timeout",
  "undecided",
  "cancelled",
])
export type FinalStatus = typeof FinalStatus.Type

/** What one call of a judge came to. */
export const Route = Schema.Struct({
  judge: Schema.String,
  caller: Schema.String,
  rule: Schema.Union([Schema.Int, Schema.Literals(["otherwise", "none"])]),
  outcome: Schema.Literals(["routed", "fanned", "returned", "accepted", "retried", "undecided"]),
  to: Schema.Array(Schema.String),
  /** Those whom the answer then passes through, if any. */
  then: Schema.optional(Schema.Array(Schema.String)),
  /** For a judge in `then`: which attempt the answer was, from 1. */
  attempt: Schema.optional(Schema.Int),
  /** `facts` when no model was asked, `local` for the local decision model, and `model` for any other. */
  decidedBy: Schema.optional(Schema.String),
  /** A chat model wrote the probabilities down, and they were not measured. */
  stated: Schema.optional(Schema.Literal(true)),
  /** The verdict line, when decided. */
  verdict: Schema.optional(Schema.String),
  /** Why not, when undecided. */
  reason: Schema.optional(Schema.String),
})
export type Route = typeof Route.Type

export const RequestUsage = Schema.Struct({
  inputTokens: Schema.Int,
  cachedTokens: Schema.Int,
  outputTokens: Schema.Int,
  /** What the token budget was charged. */
  spend: Schema.Finite,
  /** The decision model's tokens, which the budget does not count. */
  decisionTokens: Schema.Int,
  /** In dollars, of the calls whose prices are known. */
  cost: Schema.optional(Schema.Finite),
  /** The models that `cost` leaves out, for want of a price. */
  unpriced: Schema.optional(Schema.Array(Schema.String)),
})
export type RequestUsage = typeof RequestUsage.Type

/** What every interface gives for a request. */
export const RequestResult = Schema.Struct({
  request: Schema.String,
  conversation: Schema.String,
  status: Schema.Union([Schema.Literal("running"), FinalStatus]),
  /** Empty until there is one. An answer that is under review is here while the request is still `running`. */
  answer: Schema.String,
  /** The answer that went out first, when `answer` is a reconsidered one. */
  firstAnswer: Schema.optional(Schema.String),
  /** The servant or judge that answered. */
  from: Schema.optional(Schema.String),
  /** Set when nobody answered: a judge returned the message, and `answer` is its `reply` or its verdict. */
  returned: Schema.optional(Schema.Literal(true)),
  /** Why there is no answer, and what to do. */
  error: Schema.optional(Schema.String),
  /** With a schema: the answer, parsed. */
  output: Schema.optional(Schema.Unknown),
  /** With a schema, for a request sent straight to a judge: each target's answer, parsed. */
  outputs: Schema.optional(Schema.Record(Schema.String, Schema.Unknown)),
  /** While it is `running`: what it waits for from people, if anything. */
  waitingFor: Schema.optional(Schema.Array(InboxItem)),
  /** The request that carries what the user added to this one too late for anybody to hear. */
  next: Schema.optional(Schema.String),
  /** Once it has ended, if it could write: the files that it added, modified or deleted, from their work folder. */
  changedFiles: Schema.optional(Schema.Array(Schema.String)),
  routes: Schema.Array(Route),
  /** A delivery failed, timed out or was refused, or a judge was undecided. */
  partial: Schema.Boolean,
  /** A reply was cut off at its output cap, or was forced by `maxToolIterations`. */
  truncated: Schema.Boolean,
  usage: RequestUsage,
  review: Schema.optional(ReviewRecord),
  completion: Schema.optional(CompletionReport),
})
export type RequestResult = typeof RequestResult.Type

/** How summaries count a request. One that a judge returned has the status `answered`, though nobody answered it. */
export const countedAs = <Status extends string>(ended: {
  readonly status: Status
  readonly returned?: true | undefined
}): Status | "returned" => (ended.returned ? "returned" : ended.status)
