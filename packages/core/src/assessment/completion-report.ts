// What was really checked, from the runtime's own records.
import * as Schema from "effect/Schema"
import { GateVerdict } from "./gate-verdict.ts"

export const CheckReport = Schema.Struct({
  command: Schema.Array(Schema.String),
  status: Schema.Literals(["passed", "failed", "unverified"]),
  reason: Schema.optional(
    Schema.Literals([
      "exit_code",
      "tests_failed",
      "timeout",
      "not_started",
      "missing",
      "skipped",
      "no_plan",
      "cut",
      "stale",
    ]),
  ),
  exitCode: Schema.optional(Schema.Int),
  /** Where the output was TAP. */
  tests: Schema.optional(Schema.Struct({ passed: Schema.Int, failed: Schema.Int, skipped: Schema.Int })),
})
export type CheckReport = typeof CheckReport.Type

export const CompletionReport = Schema.Struct({
  /** The completion gate, in `active` mode, applied `complete` to the work as it now stands. */
  complete: Schema.Boolean,
  /** What the work has to pass, besides being answered. The exit code follows it. */
  required: Schema.optional(Schema.Literals(["gate", "checks"])),
  checks: Schema.Array(CheckReport),
  /** The completion gate's verdict, unless something has been written since. */
  gate: Schema.optional(GateVerdict),
  /** The explorer gate's latest. */
  explorer: Schema.optional(GateVerdict),
  /** What a model said of the tests. It has no bearing on the rest. */
  explanation: Schema.optional(Schema.String),
})
export type CompletionReport = typeof CompletionReport.Type
