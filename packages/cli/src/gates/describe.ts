import { describeCheck } from "@village/core/assessment/check"
import type { CompletionReport } from "@village/core/assessment/completion-report"
import type { GateVerdict } from "@village/core/assessment/gate-verdict"
import { completionExitCode, ExitCode } from "../program/exit-code.ts"

function describeVerdict({ gate, mode, status, action, unmet, detail, decided }: GateVerdict): string {
  const said = {
    decided: action,
    uncertain: `uncertain about ${unmet?.join(", ")}`,
    unavailable: `unavailable: ${detail}`,
  }
  return `${gate} gate (${mode}): ${said[status]}${decided ? `; its caller decided ${decided}` : ""}`
}

/** Includes the verdicts of gates in shadow mode, which no servant sees. */
export function describeCompletion(report: CompletionReport): ReadonlyArray<string> {
  const { checks, explorer, gate } = report
  return [
    ...(explorer ? [describeVerdict(explorer)] : []),
    ...checks.map((check) => `check ${describeCheck(check)}`),
    ...(gate?.pointed_out ?? []).map((change) => `changed a test or what a check runs: ${change}`),
    ...(gate ? [describeVerdict(gate)] : []),
    ...(completionExitCode(report) === ExitCode.ok ? [] : ["The work is not complete."]),
  ]
}
