import { hash } from "node:crypto"
import { statedMark } from "@village/core/decision/question"
import type { ReviewSettings } from "@village/core/world/review-settings"
import type { Language } from "@village/core/world/world"
import { groundingQuestions, reviewQuestions } from "../review-policy/questions.ts"
import { type Measures, measuresOf } from "./measures.ts"
import { type Observed, type Promotion, promotionOf } from "./promotion.ts"
import { type Form, FORMS, type Method, type Trial } from "./trial.ts"

export interface Run extends Pick<Trial, "dimension"> {
  /** The decision model that was asked. An offline run has none. */
  readonly model: string | undefined
  readonly settings: ReviewSettings
  readonly form: Form
  /** The `settingsDigest` of an earlier run. */
  readonly frozen: string | undefined
  readonly observed: Observed | undefined
}

/** It holds numbers, ids and digests, and none of the cases' text. */
export interface EvaluationReport extends Pick<Trial, "dimension"> {
  readonly live: boolean
  readonly model: string | undefined
  readonly note: string | undefined
  /** The model wrote its probabilities down, and they were not measured. */
  readonly stated?: true
  readonly form: Form
  readonly settingsDigest: string
  readonly languages: Record<Language, Record<Method, Measures>>
  readonly promotion: Promotion
  readonly trials: ReadonlyArray<Trial>
}

const OFFLINE = "This run was offline, on fixed responses. It checks the plumbing, not a model: --live asks the model."

/** Of all that could be tuned to the final split after seeing it. */
function digestOf({ model, settings: { thresholds, claimThresholds, budgetMs }, form }: Run): string {
  const questions = [...Object.values(reviewQuestions), groundingQuestions.claim("", "")]
  const wording = questions.map(({ ask, options }) => [ask, ...options])
  return hash("sha256", JSON.stringify([model, thresholds, claimThresholds, budgetMs, form, wording])).slice(0, 16)
}

export function evaluationReport(run: Run, trials: ReadonlyArray<Trial>, random: () => number): EvaluationReport {
  const { model, form, dimension, observed } = run
  const live = model !== undefined
  const settingsDigest = digestOf(run)
  const measure = (language: Language, method: Method): Measures =>
    measuresOf(
      trials.filter((trial) => trial.language === language && trial.method === method),
      random,
    )
  const both = (language: Language) => ({ whole: measure(language, "whole"), claims: measure(language, "claims") })

  const { wording, choices, input } = FORMS.claims
  const isAsInVillage = !dimension && form.wording === wording && form.choices === choices && form.input === input
  const frozen = run.frozen === undefined ? undefined : run.frozen === settingsDigest
  return {
    live,
    model,
    note: live ? undefined : OFFLINE,
    ...statedMark(trials.flatMap(({ questions }) => questions.flatMap(({ answer }) => answer ?? []))),
    form,
    dimension,
    settingsDigest,
    languages: { en: both("en"), ja: both("ja") },
    promotion: promotionOf({ trials: live && isAsInVillage ? trials : [], frozen, observed }, random),
    trials,
  }
}
