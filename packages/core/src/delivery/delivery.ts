import type { RefusalReason, Via } from "../events/event.ts"
import type { Message } from "./message.ts"

/** One message on its way to one inbox. */
export interface Delivery {
  /** The step of the turn that it starts. */
  readonly step: string
  readonly to: string
  readonly message: Message
  readonly hop: number
  readonly via: Via
  /** Who gets the reply: the sender, the user, or the user as one section of a bundle. */
  readonly answers: "sender" | "user" | "user_bundle"
}

export interface Answered {
  readonly status: "answered"
  readonly from: string
  readonly text: string
  readonly cutOff?: boolean
  /** The model was made to answer, having used all of its `maxToolIterations`. */
  readonly outOfRounds?: boolean
  /** The text, parsed, when the request has a schema. */
  readonly output?: unknown
  /** The same by servant, from a judge's targets. */
  readonly outputs?: Readonly<Record<string, unknown>>
}

export interface Unanswered {
  readonly status: "failed" | "budget_exhausted" | "timeout" | "undecided" | "cancelled"
  /** In words that a model or a person can act on. */
  readonly reason: string
}

export type Outcome = Answered | Unanswered

/** How a delivery ended: with an outcome, or handed on to a servant that will answer in its place. */
export type DeliveryEnd = Outcome | { readonly status: "transferred"; readonly next: Delivery }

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
