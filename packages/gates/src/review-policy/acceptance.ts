// Which of the decision model's answers count.
import type { Answer } from "@village/core/decision/question"
import type { Choice } from "./questions.ts"
import { type ClaimRecord, Outcome, type QuestionRecord } from "@village/core/assessment/review-record"
import type { Thresholds } from "@village/core/world/review-settings"

export type Accepted = Omit<QuestionRecord, "question">

/** A claim's outcomes, in the words of the three questions. */
const OUTCOME_OF_CLAIM = { supported: "satisfied", contradicted: "finding", unknown: "abstain" } as const

const outcomes = new Map<string, Outcome>([
  ...Outcome.literals.map((outcome) => [outcome, outcome] as const),
  ...Object.entries(OUTCOME_OF_CLAIM),
])

export function accept(question: Choice, given: Answer | undefined, thresholds: Thresholds): Accepted {
  if (given?.type !== "choice") return { outcome: "abstain" }
  const { value, p, margin } = given
  const probabilities = Object.fromEntries([...question.options.keys()].map((k, i) => [k, given.probabilities[i] ?? 0]))
  const answer = { choice: value, p, margin, probabilities }
  return p >= thresholds.probability && margin >= thresholds.margin
    ? { outcome: outcomes.get(value) ?? "abstain", answer }
    : { outcome: "abstain", reason: "below_threshold", answer }
}

/** One contradicted paragraph is a finding, and an answer is grounded only if all of its paragraphs are. */
export function groundingOf(claims: ReadonlyArray<ClaimRecord>): Outcome {
  if (claims.some(({ outcome }) => outcome === "contradicted")) return "finding"
  return claims.length > 0 && claims.every(({ outcome }) => outcome === "supported") ? "satisfied" : "abstain"
}
