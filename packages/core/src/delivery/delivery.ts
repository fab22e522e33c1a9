import * as Schema from "effect/Schema"
import { type RefusalReason, Via } from "../events/event.ts"
import { Message } from "./message.ts"

/** One message on its way to one inbox. */
export const Delivery = Schema.Struct({
  /** The step of the turn that it starts. */
  step: Schema.String,
  to: Schema.String,
  message: Message,
  hop: Schema.Int,
  via: Via,
  /** Who gets the reply: the sender, the user, or the user as one section of a bundle. */
  answers: Schema.Literals(["sender", "user", "user_bundle"]),
})
export type Delivery = typeof Delivery.Type

const Answered = Schema.Struct({
  status: Schema.Literal("answered"),
  from: Schema.String,
  text: Schema.String,
  cutOff: Schema.optionalKey(Schema.Boolean),
  /** The model was made to answer, having used all of its `maxToolIterations`. */
  outOfRounds: Schema.optionalKey(Schema.Boolean),
  /** The text, parsed, when the request has a schema. */
  output: Schema.optionalKey(Schema.Unknown),
  /** The same by servant, from a judge's targets. */
  outputs: Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown)),
})
export type Answered = typeof Answered.Type

const Unanswered = Schema.Struct({
  status: Schema.Literals(["failed", "budget_exhausted", "timeout", "undecided", "cancelled"]),
  /** In words that a model or a person can act on. */
  reason: Schema.String,
})
export type Unanswered = typeof Unanswered.Type

export type Outcome = Answered | Unanswered

/** How a delivery ended: with an outcome, or handed on to a servant that will answer in its place. */
export const DeliveryEnd = Schema.Union([
  Answered,
  Unanswered,
  Schema.Struct({ status: Schema.Literal("transferred"), next: Delivery }),
])
export type DeliveryEnd = typeof DeliveryEnd.Type

export interface RefusedDelivery {
  readonly reason: RefusalReason
  /** Follows "refused, because", and says what the sender can do instead. */
  readonly why: string
  /** Who waits for whom, when the wait would be circular. */
  readonly chain?: ReadonlyArray<string>
}

/** The servant whose turn waits for this delivery, if any does. */
export const waiterOf = (delivery: Delivery): string | undefined =>
  delivery.answers === "sender" ? delivery.message.from : undefined
