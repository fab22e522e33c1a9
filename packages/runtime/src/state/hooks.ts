// Where a feature such as a gate or answer review takes part in a request. The engine knows none of them by name.
import type { CompletionReport } from "@village/core/assessment/completion-report"
import type { Delivery, Outcome, RefusedDelivery, Unanswered } from "@village/core/delivery/delivery"
import type { JournalError } from "@village/store/journal/database"
import type * as Effect from "effect/Effect"
import type { RunningRequest } from "./running.ts"

export interface Hooks {
  /** May refuse a delivery that the engine itself would let through. */
  readonly beforeDelivery: (request: RunningRequest, delivery: Delivery) => RefusedDelivery | undefined
  /** May add to what the model is shown, in a turn whose reply goes to the user as free text. */
  readonly beforeAnswer: (request: RunningRequest) => Annotations | undefined
  /**
   * May keep the request running once it has an outcome. An answer is given to the requester first. `deadline` returns
   * when the request's own time is up.
   */
  readonly afterAnswer: (
    request: RunningRequest,
    outcome: Outcome,
    deadline: Effect.Effect<Unanswered>,
  ) => Effect.Effect<Conclusion, JournalError> | undefined
}

export interface Annotations {
  /** Goes under the message. */
  readonly instruction: string
  /** Goes under the result of the tool call with this id. */
  readonly underResult: (callId: string) => string
}

/** What the request ends on. */
export interface Conclusion {
  readonly outcome: Outcome
  readonly completion?: CompletionReport
}
