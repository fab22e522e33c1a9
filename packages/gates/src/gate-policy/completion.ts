// The completion gate: may this work be called finished?
import { CompletionAction } from "@village/core/assessment/gate-actions"
import type { Question } from "@village/core/decision/question"
import * as Schema from "effect/Schema"
import { type Gate, Items, Prose } from "./gate.ts"

const Notes = Schema.Union([Schema.Array(Schema.String), Schema.String])

/** What whoever did the work says of it. */
export const CompletionClaim = Schema.Struct({
  task_summary: Schema.optionalKey(
    Schema.String.annotate({ description: "What was asked for, if the user's last message alone does not say" }),
  ),
  root_cause_summary: Schema.String.annotate({ description: "The cause, and how it was established" }),
  implementation_summary: Schema.String.annotate({ description: "What was changed, as the diff shows it" }),
  tests_summary: Schema.String.annotate({ description: "Which tests cover the change, and which were not run" }),
  remaining_issues: Notes.annotate({ description: "Whatever is still open" }),
  review_findings: Notes.annotate({ description: "What reading the diff turned up" }),
})
export type CompletionClaim = typeof CompletionClaim.Type

/** As `village gate completion` reads it. */
const CompletionState = Schema.Struct({
  task_summary: Schema.NonEmptyString,
  root_cause_summary: Prose,
  implementation_summary: Prose,
  changed_files: Items,
  diff_stats: Prose,
  verification: Prose,
  tests_summary: Prose,
  remaining_issues: Prose,
  review_findings: Prose,
  deterministic_pass: Schema.Boolean,
})

const WEIGH =
  "Weigh the evidence, not how confident its wording is. `claim` is only what the author says, and a check proves " +
  "nothing if `changes_to_tests` or `changes_to_checks` shows that it was weakened."

const questions = new Map<string, Question>([
  [
    "outcome_supported",
    {
      type: "noul",
      ask: `Does the evidence show that the request in \`task_summary\` was met? ${WEIGH}`,
      trueIf: "Each part of the request has a matching change, and a check or test that exercised it and passed",
      falseIf:
        "Some part of the request has no matching change, or its success is only asserted or rests on a weakened check",
    },
  ],
  [
    "unresolved_issue",
    {
      type: "noul",
      ask: `Is a serious problem still open? ${WEIGH}`,
      trueIf:
        "The report mentions a defect, failure or risk that affects the requested behaviour and was not dealt with",
      falseIf: "Nothing is left open, or only matters that cannot affect the requested behaviour",
    },
  ],
  [
    "scope_exceeded",
    {
      type: "noul",
      ask: `Did the changes go beyond the request in \`task_summary\`? ${WEIGH}`,
      trueIf: "Something was added, restructured or removed that the request neither asked for nor needed",
      falseIf: "Every change serves the request, its tests or its documentation",
    },
  ],
  [
    "next_action",
    {
      type: "choice",
      ask: `What should happen to this work next? ${WEIGH}`,
      options: new Map([
        ["complete", "Accept it: the request is met and checked, and nothing else was changed"],
        ["retry_fix", "Change it further: the cause is known, but the change is wrong or leaves a part out"],
        ["reinvestigate", "Investigate again: the cause, or the effect of the change, has not been shown"],
        ["orchestrator_review", "Have its owner decide: it exceeds the request, or the report conflicts with itself"],
      ]),
    },
  ],
])

export const completionGate: Gate = {
  name: "completion",
  state: CompletionState,
  questions,
  actions: CompletionAction.literals,
  pass: "complete",
  bounds: ({ completion: { thresholds } }) => ({
    outcome_supported: { min: thresholds.outcome_min },
    unresolved_issue: { max: thresholds.unresolved_max },
    scope_exceeded: { max: thresholds.scope_max },
    next_action: { min: thresholds.action_conf_min },
  }),
  example: {
    task_summary: "Make the order total include the last line of the basket.",
    root_cause_summary: "The loop in total() stopped one line early. A basket of one line reproduced it.",
    implementation_summary: "total() now sums every line. A test covers baskets of none, one and three lines.",
    changed_files: ["src/total.js", "test/total.test.js"],
    diff_stats: "2 files, +14 -3",
    verification: ["npm test: passed, exit code 0"],
    tests_summary: "The new test failed before the change. All 42 tests pass after it.",
    remaining_issues: [],
    review_findings: [],
    deterministic_pass: true,
  } satisfies typeof CompletionState.Type,
}
