// Putting an answer before the decision model.
import type { ReviewReason } from "@village/core/assessment/review-record"
import type { Decision } from "@village/core/decision/decision-model"
import { limits } from "@village/core/limits"
import type { ReviewSettings } from "@village/core/world/review-settings"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Assessor } from "../assessor/assessor.ts"
import { findSecrets, withoutSecrets } from "../assessor/secrets.ts"
import { withDelegated } from "../review-policy/delegated.ts"
import { claimsOf, type Evidence, type ToolRecord } from "../review-policy/evidence.ts"
import { type Assessment, claimsInquiry, type Inquiry, wholeInquiry } from "../review-policy/inquiry.ts"

/** A secret that a delegate came across is removed, and before its result is shortened, which could split one. */
export const gatherEvidence = Effect.fnUntraced(function* (
  own: Evidence,
  delegated: ReadonlyArray<ToolRecord>,
  { keys }: Pick<Assessor, "keys">,
): Effect.fn.Return<Evidence> {
  if (delegated.length === 0) return own
  const secrets = yield* findSecrets(delegated, keys)
  const clean = delegated.map((record) => ({
    ...record,
    arguments: withoutSecrets(record.arguments, secrets),
    result: withoutSecrets(record.result, secrets),
  }))
  return withDelegated(own, clean)
})

/** The reviewed turn is never truncated or redacted, so an input that is too large or holds a secret is not sent. */
export const whyNotSendable = Effect.fnUntraced(function* (
  { state }: Inquiry,
  { keys }: Pick<Assessor, "keys">,
): Effect.fn.Return<"too_large" | "secret" | undefined> {
  if (Buffer.byteLength(JSON.stringify(state)) > limits.reviewBytes) return "too_large"
  return (yield* findSecrets(state, keys)).length > 0 ? "secret" : undefined
})

export const ask = <E>(
  { state, questions }: Inquiry,
  { budgetMs }: ReviewSettings,
  assessor: Assessor<E>,
  part = 0,
): Effect.Effect<Decision, E> =>
  assessor.decide({ state, questions, timeoutMs: budgetMs ?? assessor.usualBudgetMs }, part)

export interface Assessed extends Assessment {
  readonly unverified?: boolean | undefined
}

/** Fails, in its result, with why the answer could not be assessed. */
export const assess = Effect.fnUntraced(function* <E>(
  evidence: Evidence,
  settings: ReviewSettings,
  assessor: Assessor<E>,
): Effect.fn.Return<Result.Result<Assessed, ReviewReason>, E> {
  const whole = wholeInquiry(evidence, settings)
  const obstacle = yield* whyNotSendable(whole, assessor)
  if (obstacle) return Result.fail(obstacle)

  const claims = settings.grounding === "whole" ? undefined : claimsOf(evidence)
  const byClaims = claims && claimsInquiry(evidence, claims, settings)
  const deciding = (settings.grounding === "claims" && byClaims) || whole
  // In shadow the claims have a call of their own, so that they cannot sway the other or make it fail.
  const shadow = deciding === whole ? byClaims : undefined
  const [decision, shadowed] = yield* Effect.all(
    [
      ask(deciding, settings, assessor),
      shadow && claims?.open.length ? ask(shadow, settings, assessor, 1) : Effect.undefined,
    ],
    { concurrency: 2 },
  )
  if (!decision.decided) return Result.fail(decision.reason)

  const { questions, claims: checked } = deciding.read(decision.answers)
  // A literal claim is compared with the runtime's own record, which no model can have cut.
  const byModel = [...questions, ...(checked ?? [])].some(
    ({ outcome, answer }) => answer && (outcome === "finding" || outcome === "contradicted"),
  )
  return Result.succeed({
    questions,
    claims: checked ?? shadow?.read(shadowed?.decided ? shadowed.answers : []).claims,
    unverified: (assessor.mayCutInput && byModel) || undefined,
  })
})
