// One call to the decision model about an answer: what is sent, and how its answers are read.
import { type ClaimRecord, type QuestionRecord, ReviewOutcome } from "@village/core/assessment/review-record"
import { type Answer, type Answers, statedMark } from "@village/core/decision/question"
import type { ReviewSettings, Thresholds } from "@village/core/world/review-settings"
import type { Claims, Evidence, OpenClaim } from "./evidence.ts"
import { type ChoiceQuestion, groundingQuestions, reviewQuestions } from "./questions.ts"

export interface Assessment {
  readonly questions: ReadonlyArray<QuestionRecord>
  readonly claims?: ReadonlyArray<ClaimRecord> | undefined
}

export interface Inquiry {
  readonly state: Readonly<Record<string, unknown>>
  readonly questions: ReadonlyMap<string, ChoiceQuestion>
  readonly read: (answers: Answers) => Assessment
}

/** Makes the question of whether one field of the state, `subject`, agrees with another. */
export type Grounding = (subject: string, source: string) => ChoiceQuestion

const nameOf = (claim: OpenClaim): string => `claim_${claim.paragraph}`

/** Each claim is set beside the result that it cites, so that no result is sent twice. */
function stateOf({ request, answer, tools }: Evidence, claims: ReadonlyArray<OpenClaim>): Inquiry["state"] {
  const results = tools.map((record) => {
    const { id, servant, tool, arguments: args, result, isError, truncated } = record
    const beside = claims.filter(({ cited }) => cited === record).map((claim) => [nameOf(claim), claim.text] as const)
    const call = { ...(servant === undefined ? { id } : { servant }), tool, arguments: args }
    return { ...call, result, is_error: isError, truncated, ...Object.fromEntries(beside) }
  })
  return { request, answer, tool_results: results }
}

/** The three questions, with grounding asked once about the whole answer. */
export function wholeInquiry(
  evidence: Evidence,
  settings: ReviewSettings,
  grounding: Grounding = groundingQuestions.whole,
): Inquiry {
  const asked = { ...reviewQuestions, grounding: grounding("`answer`", "`tool_results`") }
  return {
    state: stateOf(evidence, []),
    questions: new Map(Object.entries(asked)),
    read: (answers) => ({
      questions: (["request_fit", "grounding", "verification"] as const).map((question) => {
        const given = answers.find((answer) => answer.question === question)
        const accepted = accept(asked[question], given, settings.thresholds)
        const blind = question !== "request_fit" && evidence.tools.length === 0 && accepted.outcome === "finding"
        return blind ? { question, ...accepted, outcome: "abstain", reason: "no_evidence" } : { question, ...accepted }
      }),
    }),
  }
}

function claimRecord({ paragraph, cited }: OpenClaim, { outcome, reason, answer }: Accepted): ClaimRecord {
  return {
    paragraph,
    call: cited.id,
    outcome: outcome === "satisfied" ? "supported" : outcome === "finding" ? "contradicted" : "unknown",
    basis: answer === undefined ? "undecided" : reason === undefined ? "model" : "below_threshold",
    answer,
  }
}

/** The same, with a question for each open claim in place of `grounding`. */
export function claimsInquiry(
  evidence: Evidence,
  { settled, open }: Claims,
  settings: ReviewSettings,
  grounding: Grounding = groundingQuestions.claim,
): Inquiry {
  const whole = wholeInquiry(evidence, settings)
  const asked = open.map((claim) => ({
    claim,
    question: grounding(`\`${nameOf(claim)}\``, "the `result` beside it in `tool_results`"),
  }))
  return {
    state: stateOf(evidence, open),
    questions: new Map([
      ...[...whole.questions].filter(([name]) => name !== "grounding"),
      ...asked.map(({ claim, question }) => [nameOf(claim), question] as const),
    ]),
    read: (answers) => {
      const checked = asked.map(({ claim, question }) => {
        const given = answers.find((answer) => answer.question === nameOf(claim))
        return claimRecord(claim, accept(question, given, settings.claimThresholds))
      })
      const claims = [...settled, ...checked].toSorted((a, b) => a.paragraph - b.paragraph)
      const questions = whole
        .read(answers)
        .questions.map(({ question, ...rest }) =>
          question === "grounding" ? { question, outcome: groundingOf(claims) } : { question, ...rest },
        )
      return { questions, claims }
    },
  }
}

// Which of the decision model's answers count.

type Accepted = Omit<QuestionRecord, "question">

/** A claim's outcomes, in the words of the three questions. */
const OUTCOME_OF_CLAIM = { supported: "satisfied", contradicted: "finding", unknown: "abstain" } as const

const outcomes = new Map<string, ReviewOutcome>([
  ...ReviewOutcome.literals.map((outcome) => [outcome, outcome] as const),
  ...Object.entries(OUTCOME_OF_CLAIM),
])

function accept(question: ChoiceQuestion, given: Answer | undefined, thresholds: Thresholds): Accepted {
  if (given?.type !== "choice") return { outcome: "abstain" }
  const { value, p, margin } = given
  const probabilities = Object.fromEntries([...question.options.keys()].map((k, i) => [k, given.probabilities[i] ?? 0]))
  const answer = { choice: value, p, margin, probabilities, ...statedMark([given]) }
  return p >= thresholds.probability && margin >= thresholds.margin
    ? { outcome: outcomes.get(value) ?? "abstain", answer }
    : { outcome: "abstain", reason: "below_threshold", answer }
}

/** One contradicted paragraph is a finding, and an answer is grounded only if all of its paragraphs are. */
function groundingOf(claims: ReadonlyArray<ClaimRecord>): ReviewOutcome {
  if (claims.some(({ outcome }) => outcome === "contradicted")) return "finding"
  return claims.length > 0 && claims.every(({ outcome }) => outcome === "supported") ? "satisfied" : "abstain"
}
