// A request's required checks, which the runtime itself runs and keeps the record of.
import { checkReport } from "@village/core/assessment/check"
import type { CheckReport } from "@village/core/assessment/completion-report"
import type { RunningRequest } from "@village/runtime/state/running"
import { recordingChanges } from "@village/runtime/state/snapshots"
import { withFolderLock } from "@village/runtime/tools/folder-lock"
import type { JournalError } from "@village/store/journal/database"
import { readValues } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { type CheckPlace, runCheck, stagedPlace } from "./run-check.ts"
import { contentOf, lastWrite } from "./work.ts"

export interface CheckResult {
  readonly report: CheckReport
  readonly output: string
}

export const isDue = ({ reason }: CheckReport): boolean => reason === "missing" || reason === "stale"

/** Each required check, by its latest run. A write that changed only ignored files, as an install does, outdates it too. */
export const recordedChecks = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<ReadonlyArray<CheckResult>, JournalError> {
  const runs = yield* readValues(request.runtime.store, request.id, "check")
  const now = yield* lastWrite(request)
  const left = runs.at(-1)?.content
  const isEdited = left !== undefined && left !== (yield* contentOf(request))
  return (request.workspace.world.gates?.completion.checks ?? []).map((command, index) => {
    const run = runs.findLast((each) => each.index === index)
    return { report: checkReport(command, run, isEdited || run?.asOf !== now), output: run?.output ?? "" }
  })
})

/** Runs the checks that have not run since the last write, one at a time, and gives how all of them stand. */
export const runChecks = Effect.fnUntraced(function* (
  request: RunningRequest,
  step: string,
  own: CheckPlace,
): Effect.fn.Return<ReadonlyArray<CheckResult>, JournalError, Scope.Scope> {
  const { workspace, submission, journal } = request
  const settings = workspace.world.gates?.completion
  const recorded = yield* recordedChecks(request)
  if (!settings || !recorded.some(({ report }) => isDue(report))) return recorded

  const place = submission.staged ? yield* Effect.result(stagedPlace(own)) : Result.succeed(own)
  for (const [index, { report }] of recorded.entries()) {
    if (!isDue(report)) continue
    const checkStep = `${step}.${index}`
    const run = Effect.gen(function* () {
      const asOf = yield* lastWrite(request)
      const ran = Result.isFailure(place)
        ? { ended: "not_started" as const, output: place.failure.message }
        : yield* recordingChanges(
            request,
            checkStep,
            { folder: own.workDir },
            runCheck(place.success, report.command, settings.checkTimeoutSecs),
          )
      return { ...ran, index, asOf, content: yield* contentOf(request) }
    })
    yield* withFolderLock(own.workDir, true, journal.once(checkStep, "check", run))
  }
  return yield* recordedChecks(request)
}, Effect.scoped)
