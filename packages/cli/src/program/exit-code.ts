import type { RequestResult } from "@village/core/requests/result"

export const ExitCode = { ok: 0, failed: 1, invalid: 2, limit: 3, undecided: 4, interrupted: 130 } as const
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode]

export const exitCodeOf: Readonly<Record<RequestResult["status"], ExitCode>> = {
  answered: ExitCode.ok,
  failed: ExitCode.failed,
  budget_exhausted: ExitCode.limit,
  timeout: ExitCode.limit,
  undecided: ExitCode.undecided,
  cancelled: ExitCode.interrupted,
  // The journal failed before the request's end could be stored.
  running: ExitCode.failed,
}
