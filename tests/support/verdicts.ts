// What the scripted decision model says to a gate or a review.
import type { DecisionCall } from "./model-server.ts"
import { callTool, type ChatCall, choice, noul } from "./replies.ts"

const CLEAN: Record<string, number | string> = {
  outcome_supported: 0.99,
  unresolved_issue: 0.01,
  scope_exceeded: 0.01,
  next_action: "complete",
  evidence_grounded: 0.99,
  claim_supported: 0.99,
  material_gap: 0.01,
  next_step: "proceed_to_fix",
  request_fit: "satisfied",
  grounding: "satisfied",
  verification: "satisfied",
}

/** Is certain that all is well, but for the answers given: a noul's probability, or a choice's key. */
export const saying =
  (answers: Record<string, number | string> = {}) =>
  ({ questions }: DecisionCall): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(questions).map(([name, { criteria }]) => {
        const said = answers[name] ?? CLEAN[name] ?? "supported"
        const options = Object.keys(criteria as object).map((key) => [key, Number(key === said)])
        return [name, typeof said === "number" ? noul(said) : choice(Object.fromEntries(options))]
      }),
    )

export const ACCOUNT = {
  task_summary: "Mend the total.",
  root_cause_summary: "It subtracts.",
  implementation_summary: "It adds now.",
  changed_files: ["total.js"],
  diff_stats: "1 file, +1 -1",
  tests_summary: "All tests pass.",
  remaining_issues: [],
  review_findings: [],
}

export const FINDINGS = {
  task_summary: "Mend the total.",
  investigation_goal: "Find the cause.",
  explorer_claim: "It subtracts.",
  evidence_supporting_claim: [{ source: "total.js:1", observation: "a - b" }],
  contradictory_evidence: [],
  remaining_unknowns: [],
}

/** A village whose servant answers "Fixed", though its required check fails. */
export const claimsFixed = () => ({
  servants: {
    luna: {
      workDir: "work",
      sandbox: false,
      enabledTools: ["completion_gate"],
      script: ({ results }: ChatCall) =>
        results[0] ? "Fixed" : callTool("completion_gate", { ...ACCOUNT, decision: "complete" }),
    },
  },
  world: { gates: { completion: { mode: "active", checks: [["false"]] } } },
})
