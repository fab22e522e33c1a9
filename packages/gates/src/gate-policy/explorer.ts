// The explorer gate: is this investigation enough to hand to whoever makes the change?
import { ExplorerAction } from "@village/core/assessment/gate-actions"
import type { Question } from "@village/core/decision/question"
import * as Schema from "effect/Schema"
import { type Gate, Items, Prose } from "./gate.ts"

const Strings = Schema.Array(Schema.String)

const Observation = Schema.Struct({
  source: Schema.String.annotate({ description: "Where anyone can see it again: a file and line, a test, a command" }),
  observation: Schema.String.annotate({ description: "What was seen there" }),
})

/** The state as a servant gives it. */
export const ExplorerSummary = Schema.Struct({
  task_summary: Schema.NonEmptyString.annotate({ description: "What was asked for" }),
  investigation_goal: Schema.String.annotate({ description: "The question that the investigation set out to answer" }),
  explorer_claim: Schema.NonEmptyString.annotate({ description: "Its conclusion" }),
  evidence_supporting_claim: Schema.Array(Observation),
  contradictory_evidence: Schema.Union([Schema.Array(Schema.Union([Schema.String, Observation])), Schema.String]),
  remaining_unknowns: Schema.Union([Strings, Schema.String]),
  files_examined: Schema.optionalKey(Strings),
  tests_examined: Schema.optionalKey(Strings),
  external_sources: Schema.optionalKey(Strings),
})

const ExplorerState = Schema.Struct({
  ...ExplorerSummary.fields,
  contradictory_evidence: Prose,
  remaining_unknowns: Prose,
  files_examined: Schema.optionalKey(Items),
  tests_examined: Schema.optionalKey(Items),
  external_sources: Schema.optionalKey(Items),
})

const WEIGH = "Weigh what was observed, not how confident the wording is."

const questions = new Map<string, Question>([
  [
    "evidence_grounded",
    {
      type: "noul",
      ask: `Does \`explorer_claim\` rest on observations that someone else could trace? ${WEIGH}`,
      trueIf: "The evidence names particular files, tests or commands, and says what was seen in each",
      falseIf: "The evidence is absent, has no source to return to, or is a guess or the claim said again",
    },
  ],
  [
    "claim_supported",
    {
      type: "noul",
      ask: `Do the observations rule out the likely alternatives to \`explorer_claim\`? ${WEIGH}`,
      trueIf: "The observations fit the claim, and would have been different under another likely explanation",
      falseIf: "Another explanation fits the observations as well, or one of them speaks against the claim",
    },
  ],
  [
    "material_gap",
    {
      type: "noul",
      ask: `Is something still unknown that could alter which change is needed? ${WEIGH}`,
      trueIf: "The answer to an open question could lead to a different change, or to a different place",
      falseIf: "The change would be the same however the open questions turned out",
    },
  ],
  [
    "next_step",
    {
      type: "choice",
      ask: `What should follow this investigation? ${WEIGH}`,
      options: new Map([
        ["proceed_to_fix", "Make the change: the cause has been shown well enough to act on"],
        ["explore_more", "Keep investigating: more reading or testing could supply what is missing"],
        ["orchestrator_review", "Have its owner decide: the findings conflict, or raise a question of intent"],
      ]),
    },
  ],
])

export const explorerGate: Gate = {
  name: "explorer",
  state: ExplorerState,
  questions,
  actions: ExplorerAction.literals,
  pass: "proceed_to_fix",
  bounds: ({ explorer: { thresholds } }) => ({
    evidence_grounded: { min: thresholds.grounded_min },
    claim_supported: { min: thresholds.supported_min },
    material_gap: { max: thresholds.gap_max },
    next_step: { min: thresholds.action_conf_min },
  }),
  example: {
    task_summary: "Order totals are too low.",
    investigation_goal: "Find where the amount is lost.",
    explorer_claim: "total() leaves out the last line of the basket.",
    evidence_supporting_claim: [
      { source: "src/total.js:8", observation: "The loop runs while i < lines.length - 1." },
      { source: "test/total.test.js", observation: "A basket of one line totals 0, with or without a discount." },
    ],
    contradictory_evidence: [],
    remaining_unknowns: [],
    files_examined: ["src/total.js", "src/discount.js"],
  } satisfies typeof ExplorerState.Type,
}
