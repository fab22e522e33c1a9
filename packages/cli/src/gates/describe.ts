import { describeCheck } from "@village/core/assessment/check"
import type { CompletionReport } from "@village/core/assessment/completion-report"
import type { GateVerdict } from "@village/core/assessment/gate-verdict"

function describeVerdict({ gate, mode, status, action, unmet, detail, decided }: GateVerdict): string {
  const said = {
    decided: action,
    uncertain: `uncertain about ${unmet?.join(", ")}`,
    unavailable: `unavailable: ${detail}`,
  }
  return `${gate} gate (${mode}): ${said[status]}${decided ? `; its caller decided ${decided}` : ""}`
}

/** Includes the verdicts of gates in shadow mode, which no servant sees. */
export const describeCompletion = ({ checks, explorer, gate }: CompletionReport): ReadonlyArray<string> => [
  ...(explorer ? [describeVerdict(explorer)] : []),
  ...checks.map((check) => `check ${describeCheck(check)}`),
  ...(gate ? [describeVerdict(gate)] : []),
]
