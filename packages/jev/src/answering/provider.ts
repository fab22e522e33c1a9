// What every provider shares: one deadline, one validation, and one way to say that there is no decision.
import { readAnswers } from "@village/core/decision/answers"
import type {
  Decision,
  DecisionEndpoint,
  DecisionRequest,
  UndecidedReason,
} from "@village/core/decision/decision-model"
import { quoteHost } from "@village/core/http/host-message"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

export interface RawAnswers {
  /** By question, as Jev writes them. Not yet validated. */
  readonly answers: unknown
  readonly inputTokens: number
  readonly outputTokens: number
}

export type Undecided = Extract<Decision, { decided: false }>

export const undecided = (reason: UndecidedReason, detail: string): Undecided => ({
  decided: false,
  reason,
  detail,
  inputTokens: 0,
  outputTokens: 0,
})

/** Adds the host's own words, out of its error body, to what we say of a refusal. */
export function withHostWords(detail: string, body: string, endpoint: DecisionEndpoint): string {
  const words = quoteHost(body, endpoint)
  return words ? `${detail}. It said: ${words}` : detail
}

/** For a response whose status says that all is well, and whose body does not. */
export const failureIn = (body: unknown, endpoint: DecisionEndpoint): Undecided =>
  undecided(
    "jev_error",
    withHostWords(
      "the decision model's service reported a failure in place of answers",
      JSON.stringify(body),
      endpoint,
    ),
  )

export const USUAL_DEADLINE_MS = 20_000

export const tooLate = (ms: number): Undecided =>
  undecided("timeout", `the decision model did not answer within ${ms / 1000} s`)

/** The deadline for all attempts together. A call that may wait out an outage has none, but one for each attempt. */
export function deadlineMs({ timeoutMs, retry }: DecisionRequest, endpoint: DecisionEndpoint): number | undefined {
  if (timeoutMs !== undefined) return timeoutMs
  if (endpoint.timeoutSecs !== undefined) return endpoint.timeoutSecs * 1000
  return retry === false || endpoint.provider === "local" ? USUAL_DEADLINE_MS : undefined
}

/** Runs `ask`, with all its attempts, under the request's deadline, and validates what it brings back. */
export function decideBy(
  ask: Effect.Effect<RawAnswers, Undecided>,
  request: DecisionRequest,
  endpoint: DecisionEndpoint,
): Effect.Effect<Decision> {
  const ms = deadlineMs(request, endpoint)
  const decision = Effect.match(ask, {
    onFailure: (failure) => failure,
    onSuccess: (reply) => validate(request, reply),
  })
  if (ms === undefined) return decision
  return Effect.timeoutOrElse(decision, { duration: ms, orElse: () => Effect.succeed(tooLate(ms)) })
}

function validate({ questions, exact }: DecisionRequest, { answers, inputTokens, outputTokens }: RawAnswers): Decision {
  const read = readAnswers(questions, answers, exact)
  if (Result.isSuccess(read)) return { decided: true, answers: read.success, inputTokens, outputTokens }
  const detail = `the decision model gave no valid answer to \`${read.failure}\``
  return { ...undecided("unanswered", detail), inputTokens, outputTokens }
}
