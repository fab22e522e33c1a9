// Runs a data set past a decision model, both with claim checks and with the one question about the whole answer.
import { hash } from "node:crypto"
import { readAnswers, toWireAnswer, outcomesOf } from "@village/core/decision/answers"
import type { Decision, DecisionRequest } from "@village/core/decision/decision-model"
import { stringifyQuestions } from "@village/core/decision/question"
import type { ReviewSettings } from "@village/core/world/review-settings"
import { Language } from "@village/core/world/world"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Result from "effect/Result"
import type { Assessor } from "../assessor/assessor.ts"
import { ask, whyNotSendable } from "../review-run/assess.ts"
import type { ReviewCase } from "./data-set.ts"
import { type Form, FORMS, inquiryFor, narrowed, type Trial } from "./trial.ts"

export interface TrialPlan extends Pick<Trial, "dimension"> {
  readonly cases: ReadonlyArray<ReviewCase>
  readonly settings: ReviewSettings
  /** How the claim checks are asked. */
  readonly form: Form
  readonly repetitions: number
  /** How many calls are made first and not counted. */
  readonly warmup: number
}

const digestOf = ({ state, questions }: DecisionRequest): string =>
  hash("sha256", stringifyQuestions([state, questions]))

/** Picked by the input's digest, with no regard to its meaning: clear answers, unclear ones and now and then none. */
function fixedResponse(request: DecisionRequest): Decision {
  const [fate = 0, ...picks] = Buffer.from(digestOf(request), "hex")
  const wire = Array.from(request.questions, ([name, question], index) => {
    const { length } = outcomesOf(question)
    const pick = picks[index % picks.length] ?? 0
    const p = pick < 200 ? 0.94 : 0.64
    const distribution = Array.from({ length }, (_, option) => (option === pick % length ? p : (1 - p) / (length - 1)))
    return [name, toWireAnswer(question, distribution)]
  })
  const answers = readAnswers(request.questions, fate < 16 ? {} : Object.fromEntries(wire))
  const usage = { inputTokens: 0, outputTokens: 0 }
  return Result.isSuccess(answers)
    ? { ...usage, decided: true, answers: answers.success }
    : { ...usage, decided: false, reason: "unanswered", detail: "the fixed response is empty" }
}

export const offlineAssessor: Assessor = {
  model: "fixed responses",
  decide: (request) => Effect.sync(() => fixedResponse(request)),
  keys: [],
  mayCutInput: false,
  usualBudgetMs: 0,
}

type Planned = Pick<Trial, "language" | "method" | "repetition"> & { readonly of: ReviewCase }

const runTrial = Effect.fnUntraced(function* (
  { of, ...planned }: Planned,
  { settings, form, dimension }: TrialPlan,
  assessor: Assessor,
): Effect.fn.Return<Trial> {
  const full = inquiryFor(of[planned.language], planned.method === "claims" ? form : FORMS.whole, settings)
  const inquiry = dimension ? narrowed(full, dimension) : full
  const { id, groupId, split, expected } = of
  const trial = { id, groupId, split, expected, ...planned, dimension, inputDigest: digestOf(inquiry) }
  const obstacle = yield* whyNotSendable(inquiry, assessor)
  if (obstacle) return { ...trial, failure: obstacle, questions: [], ms: 0, inputTokens: 0 }
  // With no evidence there is no claim to ask about.
  if (inquiry.questions.size === 0) return { ...trial, ...inquiry.read([]), ms: 0, inputTokens: 0 }

  const [took, decision] = yield* Effect.timed(ask(inquiry, settings, assessor))
  const outcome = decision.decided ? inquiry.read(decision.answers) : { failure: decision.reason, questions: [] }
  return { ...trial, ...outcome, ms: Math.round(Duration.toMillis(took)), inputTokens: decision.inputTokens }
})

/** One call at a time and in a shuffled order, so that neither method's times gain from its place in the run. */
export const runTrials = Effect.fnUntraced(function* (
  plan: TrialPlan,
  assessor: Assessor,
  onTrial: (done: number, total: number) => void,
): Effect.fn.Return<ReadonlyArray<Trial>> {
  const once = plan.cases.flatMap((of) =>
    Language.literals.flatMap((language) => (["whole", "claims"] as const).map((method) => ({ of, language, method }))),
  )
  const all = Array.from({ length: plan.repetitions }, (_, n) => once.map((each) => ({ ...each, repetition: n + 1 })))
  const order = yield* Random.shuffle(all.flat())
  yield* Effect.forEach(order.slice(0, plan.warmup), (planned) => runTrial(planned, plan, assessor), { discard: true })
  return yield* Effect.forEach(order, (planned, index) =>
    Effect.suspend(() => {
      onTrial(index, order.length)
      return runTrial(planned, plan, assessor)
    }),
  )
})
