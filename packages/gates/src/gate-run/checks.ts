// The required checks, which the runtime itself runs and keeps the record of.
import { type CheckRun, checkReport } from "@village/core/assessment/check"
import type { CheckReport } from "@village/core/assessment/completion-report"
import { readTap } from "@village/core/assessment/tap"
import { limits } from "@village/core/limits"
import type { Servant } from "@village/core/workspace/workspace"
import type { Workplace } from "@village/core/workspace/workspace"
import type { RunningRequest } from "@village/runtime/state/running"
import { workDirOf } from "@village/runtime/state/turn"
import { withFolderLock } from "@village/runtime/tools/folder-lock"
import { runProgram } from "@village/sandbox/processes/run-program"
import type { JournalError } from "@village/store/journal/database"
import { lastSideEffect, readValues } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"

/** How much of a check's output is kept, from its end, for the servant who must mend it. */
const OUTPUT_CHARS = 4000

export interface CheckResult {
  readonly report: CheckReport
  readonly output: string
}

/**
 * A mark that changes whenever one of the request's side effects begins or ends. It is read from the journal, which
 * also knows of the writes that came before a restart.
 */
export const lastWrite = ({ id, runtime }: RunningRequest): Effect.Effect<number, JournalError> =>
  lastSideEffect(runtime.store, id)

/** Each required check, by its latest run. */
export const recordedChecks = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<ReadonlyArray<CheckResult>, JournalError> {
  const runs = yield* readValues(request.runtime.store, request.id, "check")
  const now = yield* lastWrite(request)
  return (request.workspace.world.gates?.completion.checks ?? []).map((command, index) => {
    const run = runs.findLast((each) => each.index === index)
    return { report: checkReport(command, run, run?.asOf !== now), output: run?.output ?? "" }
  })
})

/** The caller's work folder, or else the first servant's that has one; confined as that folder's first writer is. */
export function workplaceOf(request: RunningRequest, caller: Servant): Workplace & { readonly workDir: string } {
  const { workspace } = request
  const servants = [caller, ...workspace.servants.values()]
  const workDir = servants.map((servant) => workDirOf(request, servant)).find(Boolean) ?? workspace.dir
  const writer = servants.find((servant) => !servant.readOnly && workDirOf(request, servant) === workDir)
  return { workspace, workDir, servant: writer ?? { ...caller, readOnly: false } }
}

function runCheck(
  context: Workplace,
  argv: ReadonlyArray<string>,
  timeoutSecs: number,
): Effect.Effect<CheckRun & Pick<CheckResult, "output">> {
  return Effect.match(runProgram(context, { argv, timeoutSecs, maxBytes: limits.checkOutputBytes }), {
    onFailure: ({ message }) => ({ ended: "not_started" as const, output: message }),
    onSuccess: ({ exitCode, stdout, stderr, truncated }) => {
      const output = `${stdout}\n${stderr}`.trim()
      const tail = output.slice(-OUTPUT_CHARS).toWellFormed()
      return { ended: exitCode ?? ("timeout" as const), tests: readTap(output), truncated, output: tail }
    },
  })
}

/** Runs the checks that have not run since the last write, one at a time, and gives how all of them stand. */
export const runChecks = Effect.fnUntraced(function* (
  request: RunningRequest,
  step: string,
  caller: Servant,
): Effect.fn.Return<ReadonlyArray<CheckResult>, JournalError> {
  const settings = request.workspace.world.gates?.completion
  if (!settings) return []
  const context = workplaceOf(request, caller)
  for (const [index, { report }] of (yield* recordedChecks(request)).entries()) {
    if (report.reason !== "missing" && report.reason !== "stale") continue
    const run = Effect.zipWith(
      lastWrite(request),
      runCheck(context, report.command, settings.checkTimeoutSecs),
      (asOf, ran) => ({ ...ran, index, asOf }),
    )
    yield* withFolderLock(context.workDir, true, request.journal.once(`${step}.${index}`, "check", run))
  }
  return yield* recordedChecks(request)
})
