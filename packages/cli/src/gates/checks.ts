// `--require-checks` with no request: only the checks run, so no model is needed.
import { describeCheck } from "@village/core/assessment/check"
import { type ChecksOptions, checksOutside } from "@village/gates/gate-run/checks-outside"
import * as Effect from "effect/Effect"
import { checksExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { note, printJson } from "../terminal/output.ts"

export const requireChecks: Handler<ChecksOptions & { readonly json: boolean }> = Effect.fnUntraced(function* ({
  workspace,
  json,
  ...options
}) {
  const results = yield* checksOutside(workspace, options)
  for (const { report, output } of results) {
    if (report.status !== "passed" && output) note(output)
    note(`check ${describeCheck(report)}`)
  }
  const checks = results.map(({ report }) => report)
  if (json) printJson({ checks })
  return checksExitCode(checks)
})
