// How one required check stands.
import * as Schema from "effect/Schema"
import type { Problem } from "../problems/problem.ts"
import { WORLD_PATH } from "../world/layout.ts"
import type { CheckReport } from "./completion-report.ts"
import { TapSummary } from "./tap.ts"

/** With none, `--require-checks` would pass any work. */
export const NO_CHECKS: Problem = {
  path: WORLD_PATH,
  message: "the required checks were asked for, and there are none",
  fix: 'List them in `gates.completion.checks`, such as [["npm", "test"]].',
}

/** How a check's command ended, and the tests that it reported. */
export const CheckRun = Schema.Struct({
  ended: Schema.Union([Schema.Int, Schema.Literals(["timeout", "not_started"])]),
  tests: Schema.optional(TapSummary),
  /** The middle of its output was not kept. */
  truncated: Schema.optionalKey(Schema.Boolean),
})
export type CheckRun = typeof CheckRun.Type

function statusOf({ ended, tests, truncated }: CheckRun, stale: boolean): Pick<CheckReport, "status" | "reason"> {
  if (stale) return { status: "unverified", reason: "stale" }
  if (ended === "not_started") return { status: "unverified", reason: ended }
  if (ended === "timeout") return { status: "failed", reason: ended }
  if (ended !== 0) return { status: "failed", reason: "exit_code" }
  if (tests && tests.failed > 0) return { status: "failed", reason: "tests_failed" }
  if (tests && truncated) return { status: "unverified", reason: "cut" }
  if (tests?.unplanned) return { status: "unverified", reason: "no_plan" }
  if (tests?.passed === 0) return { status: "unverified", reason: "skipped" }
  return { status: "passed" }
}

/** `stale` says that something was written after the run. */
export function checkReport(command: ReadonlyArray<string>, run: CheckRun | undefined, stale: boolean): CheckReport {
  if (run === undefined) return { command, status: "unverified", reason: "missing" }
  const exitCode = typeof run.ended === "number" ? run.ended : undefined
  const tests = run.tests && { passed: run.tests.passed, failed: run.tests.failed, skipped: run.tests.skipped }
  return { command, ...statusOf(run, stale), exitCode, tests }
}

const REASONS = {
  exit_code: undefined,
  tests_failed: undefined,
  timeout: "it ran out of time",
  not_started: "it could not be started",
  missing: "it was not run",
  skipped: "it ran no test",
  no_plan: "its TAP output has no plan for its tests, so it may have stopped early",
  cut: "its TAP output was too long to read whole",
  stale: "files were written after it ran",
}

/** `npm test: failed (exit code 1; tests: 4 passed, 1 failed, 0 skipped)` */
export function describeCheck({ command, status, reason, exitCode, tests }: CheckReport): string {
  const facts = [
    reason && REASONS[reason],
    exitCode !== undefined && `exit code ${exitCode}`,
    tests && `tests: ${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`,
  ]
  return `${command.join(" ")}: ${status} (${facts.filter(Boolean).join("; ")})`
}
