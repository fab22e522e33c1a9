// The shapes of what the journal stores as JSON, in the current format version. Changing one takes a migration.
// Only reading needs them, so this module is loaded then: import nothing but types from it.
import { CheckRun } from "@village/core/assessment/check"
import { AskedGate } from "@village/core/assessment/gate-verdict"
import { ReviewRecord } from "@village/core/assessment/review-record"
import { ChatReply } from "@village/core/chat/chat-model"
import { ToolResult } from "@village/core/chat/tool-result"
import { Decision } from "@village/core/decision/decision-model"
import { Earlier } from "@village/core/decision/earlier"
import { Delivery, DeliveryEnd } from "@village/core/delivery/delivery"
import { Hearing, PassedOn, SteeringMessage } from "@village/core/delivery/steering"
import { ApprovalAnswer } from "@village/core/events/event"
import { Facts } from "@village/core/facts/fact"
import { mistakesOf } from "@village/core/json/issues"
import { formatPath } from "@village/core/json/mistake"
import { Advice } from "@village/core/learning/learner"
import { AnsweredQuestion, Settled } from "@village/core/requests/inbox"
import { RequestResult, Route } from "@village/core/requests/result"
import { Addressed } from "@village/core/requests/submission"
import { Routing } from "@village/core/requests/thread"
import * as Function from "effect/Function"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

/** By kind. A step has at most one value of each. */
const STEPS = {
  /** A delivery, and a number that orders it among all of its conversation's. */
  admitted: Schema.Struct({ delivery: Delivery, place: Schema.Finite }),
  /** Where its servant's history ended when a turn began. A replay reads no further. */
  history: Schema.Finite,
  /** What a turn was shown of its servant's memories of the customer. */
  memories: Schema.String,
  /** At step 0: all the facts that the request has. A conversation's first request has only those of its submission. */
  facts: Facts,
  /** What a turn's prompt took from its work folder and its skills, which may have been edited by the time of a replay. */
  instructions: Schema.String,
  end: DeliveryEnd,
  reply: ChatReply,
  /** Whether a judge that learns was to decide alone, to be audited too, or to ask its teacher. */
  advice: Advice,
  decision: Decision,
  route: Route,
  /** What a judge knew of its thread: the entries up to a number, one that was still under way, and whom to stay with. */
  thread: Schema.Struct({ upTo: Schema.Int, open: Schema.Array(Earlier), stay: Schema.optional(Routing) }),
  /** Whom a judge chose in a row's earlier tries. Each keeps its step, and so its progress, whatever the rules now say. */
  targets: Schema.Struct({ judge: Schema.String, to: Schema.Array(Schema.String) }),
  /** A digest of what a step of `then`, or a retry, was given. Its progress is worth nothing for any other answer. */
  given: Schema.String,
  approved: ApprovalAnswer,
  /** What a person made of a message, a question or a label. */
  settled: Settled,
  /** A question with its answer, for the thread. */
  question: AnsweredQuestion,
  /** A side effect is about to begin. */
  started: Schema.Literal(true),
  result: ToolResult,
  /** At step 0: the request has begun to write in a work folder, so there are snapshots to ask about. */
  snapshot: Schema.Literal(true),
  /** The version of a file that a call read or wrote. */
  seen: Schema.Struct({ file: Schema.String, version: Schema.String }),
  /** A run of the `index`th required check: the request's last write then, the end of its output, and what it left. */
  check: Schema.Struct({
    ...CheckRun.fields,
    index: Schema.Int,
    asOf: Schema.Int,
    output: Schema.String,
    content: Schema.optional(Schema.String),
  }),
  steering: SteeringMessage,
  heard: Hearing,
  "passed on": PassedOn,
  gate: AskedGate,
  review: ReviewRecord,
  /**
   * Belongs to no step, and can come many times: the request was set running again, came to be the only one in its process,
   * ceased to be, or was put aside by a clean shutdown.
   */
  process: Schema.Literals(["resumed", "alone", "joined", "suspended"]),
}

export type StepValues = { [Kind in keyof typeof STEPS]: (typeof STEPS)[Kind]["Type"] }

const decoderOf = Function.memoize((schema: Schema.Codec<unknown>) =>
  // Limits such as "greater than 0" were checked on the way in. Only the shape matters here.
  Schema.decodeUnknownResult(schema, { disableChecks: true }),
)

/** Fails with what is wrong, which names a place and quotes no text. */
const decode = <A>(schema: Schema.Codec<A>, value: unknown): Result.Result<A, string> =>
  Result.mapBoth(decoderOf(schema)(value), {
    // The decoder's copy has its keys in the schema's order, and a result is printed in the order that it was made in.
    onSuccess: () => value as A,
    onFailure: ({ issue }) => {
      const at = formatPath(mistakesOf(issue)[0]?.at ?? [])
      return at ? `\`${at}\` is missing or wrong` : "it has the wrong shape"
    },
  })

const schemas: { [Kind in keyof StepValues]: Schema.Codec<StepValues[Kind]> } = STEPS

export const decodeStep = <Kind extends keyof StepValues>(
  kind: Kind,
  value: unknown,
): Result.Result<StepValues[Kind], string> =>
  Object.hasOwn(schemas, kind) ? decode(schemas[kind], value) : Result.fail("there is no such kind of step")

export const decodeSubmission = (value: unknown): Result.Result<Addressed, string> => decode(Addressed, value)

export const decodeResult = (value: unknown): Result.Result<RequestResult, string> => decode(RequestResult, value)
