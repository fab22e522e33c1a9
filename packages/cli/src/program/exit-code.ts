import type { CheckReport, CompletionReport } from "@village/core/assessment/completion-report"
import type { GateVerdict } from "@village/core/assessment/gate-verdict"
import type { RequestResult } from "@village/core/requests/result"

export const ExitCode = { ok: 0, failed: 1, invalid: 2, limit: 3, undecided: 4, waiting: 5, interrupted: 130 } as const
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode]

const BY_STATUS: Readonly<Record<RequestResult["status"], ExitCode>> = {
  answered: ExitCode.ok,
  failed: ExitCode.failed,
  budget_exhausted: ExitCode.limit,
  timeout: ExitCode.limit,
  undecided: ExitCode.undecided,
  cancelled: ExitCode.interrupted,
  // The journal failed before the request's end could be stored.
  running: ExitCode.failed,
}

/** 0 only for work that `active` mode would call complete. */
export function gateExitCode(verdict: GateVerdict | undefined): ExitCode {
  if (verdict?.would_auto_apply) return ExitCode.ok
  return !verdict || verdict.status === "unavailable" ? ExitCode.undecided : ExitCode.failed
}

export const checksExitCode = (checks: ReadonlyArray<CheckReport>): ExitCode =>
  checks.every(({ status }) => status === "passed") ? ExitCode.ok : ExitCode.failed

export function completionExitCode({ required, gate, checks }: CompletionReport): ExitCode {
  if (required === undefined) return ExitCode.ok
  return required === "gate" ? gateExitCode(gate) : checksExitCode(checks)
}

export function exitCodeOf({ status, waitingFor, error, completion }: RequestResult): ExitCode {
  if (waitingFor && !error) return ExitCode.waiting
  return status === "answered" && completion ? completionExitCode(completion) : BY_STATUS[status]
}

/** That of the last which went wrong. If none did, it says whether any is waiting. */
export function exitCodeOfAll(results: ReadonlyArray<RequestResult>): ExitCode {
  const codes = results.map(exitCodeOf).filter((code) => code !== ExitCode.ok)
  return codes.findLast((code) => code !== ExitCode.waiting) ?? codes[0] ?? ExitCode.ok
}
