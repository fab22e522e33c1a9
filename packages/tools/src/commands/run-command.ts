// What the `run` tool does, loaded when a servant first calls it.
import type { ToolOutput } from "@village/core/chat/tool-result"
import type { Permission } from "@village/core/requests/approval"
import type { Workplace } from "@village/core/workspace/workspace"
import { runRulesPath } from "@village/core/world/layout"
import type { TurnCall } from "@village/runtime/state/turn"
import { ToolFailure } from "@village/runtime/tools/tool"
import { OUTCOME_UNKNOWN } from "@village/runtime/turns/round"
import { confinementOf } from "@village/sandbox/processes/confinement"
import { findSandbox } from "@village/sandbox/processes/find-sandbox"
import { type Finished, runProgram } from "@village/sandbox/processes/run-program"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import { readRunRules, ruleFor, type RunRules } from "./run-rules.ts"

export const refuse = (message: string) => Effect.fail(new ToolFailure({ message }))
export const asResult = Effect.mapError(({ message }: Error) => new ToolFailure({ message }))

const rulesUnlessDenied = Effect.fnUntraced(function* (
  argv: ReadonlyArray<string>,
  { workspace, servant }: Workplace,
): Effect.fn.Return<RunRules, ToolFailure> {
  const rules = yield* asResult(readRunRules(workspace.dir, servant.id))
  if (ruleFor(rules, argv) !== "deny") return rules
  return yield* refuse(`Refused: this command is denied in ${runRulesPath(servant.id)}. Do not try it another way.`)
})

export const permissionFor = Effect.fnUntraced(function* (
  argv: ReadonlyArray<string>,
  context: Workplace,
): Effect.fn.Return<Permission | undefined, ToolFailure> {
  if (/^[^/]*\s/.test(argv[0] ?? "")) {
    return yield* refuse(
      "Refused: there is no shell. Give the program alone in `command`, and each argument in `args`.",
    )
  }
  const rules = yield* rulesUnlessDenied(argv, context)
  // Nobody is asked about a command that could not run anyway.
  if (context.servant.sandbox) yield* asResult(findSandbox(confinementOf(context).writable))
  return ruleFor(rules, argv) === "ask" ? { kind: "command", subject: argv } : undefined
})

export const runCommand = Effect.fnUntraced(function* (
  argv: ReadonlyArray<string>,
  call: TurnCall,
): Effect.fn.Return<ToolOutput, ToolFailure | JournalError> {
  // The rules may have changed while the call waited for a person or for the work folder.
  const { timeoutSecs } = yield* rulesUnlessDenied(argv, call)
  const run = asResult(runProgram(call, { argv, timeoutSecs }))
  // A read-only servant's command counts as a read, which a restart would repeat, yet it may act elsewhere.
  const { network, writable } = confinementOf(call)
  const actsElsewhere = call.servant.readOnly && (network || writable.length > 0)
  const finished = yield* actsElsewhere
    ? call.turn.request.journal.sideEffect(call.step, run, refuse(OUTCOME_UNKNOWN))
    : run

  const { exitCode } = finished
  const partial = finished.truncated || finished.stderrTruncated
  if (exitCode !== undefined) return { text: report(`exitCode=${exitCode}`, finished), partial, exitCode }
  const message = report(`The command timed out after ${timeoutSecs} s, and was stopped.`, finished)
  return yield* new ToolFailure({ message, partial })
})

const report = (ending: string, { stdout, stderr }: Finished): string =>
  [ending, stdout.trimEnd(), stderr && `[stderr]\n${stderr.trimEnd()}`].filter(Boolean).join("\n")
