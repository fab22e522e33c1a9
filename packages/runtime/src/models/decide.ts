import { decisionTariff, estimateTokens, priceOf } from "@village/core/budget/price"
import type { Decision, DecisionRequest } from "@village/core/decision/decision-model"
import { stringifyQuestions } from "@village/core/decision/question"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { type BudgetExhausted, Reservation } from "../budget/reservation.ts"
import type { JournalError } from "../journal/database.ts"
import type { RunningRequest } from "../requests/running.ts"

const NO_MODEL: Decision = {
  decided: false,
  reason: "jev_error",
  detail: "there is no decision model",
  inputTokens: 0,
  outputTokens: 0,
}

/** Stands in for the wrapping that a service puts round the state and the questions. */
const OVERHEAD_TOKENS = 400

const estimateOf = ({ state, questions }: DecisionRequest): number =>
  OVERHEAD_TOKENS + estimateTokens(stringifyQuestions([state, questions]))

/** The one decision path, for judges, gates and review: journalled, priced, and held to the request's cost limit. */
export function decide(
  request: RunningRequest,
  step: string,
  by: string,
  asked: DecisionRequest,
): Effect.Effect<Decision, BudgetExhausted | JournalError> {
  const { runtime, trail } = request
  const endpoint = request.workspace.decisionModel
  if (!endpoint) return Effect.succeed(NO_MODEL)
  const tariff = decisionTariff(endpoint)
  const purses = request.purses().filter(({ unit }) => tariff[unit])
  const reservation = new Reservation(purses, tariff)
  let sentAt: number | undefined

  const send = Effect.flatMap(runtime.models.decision(endpoint), (model) => {
    sentAt = runtime.now()
    return model.decide(asked)
  })
  const paid =
    purses.length > 0 ? Effect.suspend(() => Effect.andThen(reservation.take(estimateOf(asked), 0), send)) : send

  function settle(decision: Decision | undefined): Effect.Effect<void> {
    if (sentAt === undefined) return reservation.settle()
    const { inputTokens = 0, outputTokens = 0 } = decision ?? {}
    // A call that was answered, or was cut short on its way, is never free just because it reported nothing.
    const billed = inputTokens || (decision?.decided === false && decision.reason !== "timeout" ? 0 : estimateOf(asked))
    const used = { inputTokens: billed, cachedTokens: 0, outputTokens }
    trail.append(step, {
      event: "decision",
      by,
      ok: decision?.decided ?? false,
      input_tokens: inputTokens,
      output_tokens: outputTokens,
      ...(tariff.dollars && { cost: priceOf(tariff.dollars, used) }),
      elapsed_ms: runtime.now() - sentAt,
    })
    return reservation.settle(used)
  }

  return trail.once(
    step,
    "decision",
    Effect.onExit(paid, (exit) => settle(Exit.isSuccess(exit) ? exit.value : undefined)),
  )
}
