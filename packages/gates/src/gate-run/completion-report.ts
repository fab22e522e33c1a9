// How a request's work stands when it ends.
import type { CompletionReport } from "@village/core/assessment/completion-report"
import type { GateName } from "@village/core/assessment/gate-actions"
import type { AskedGate } from "@village/core/assessment/gate-verdict"
import type { Answered } from "@village/core/delivery/delivery"
import { folderUsesOf } from "@village/runtime/delivery/folder-order"
import type { RunningRequest } from "@village/runtime/state/running"
import { realPath } from "@village/sandbox/fence/disk"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import { isDue, recordedChecks, runChecks } from "./checks.ts"
import { askCompletionGate, basisOfWork } from "./in-request.ts"
import { workplaceOf } from "./run-check.ts"
import { hasWritten } from "./work.ts"

const STEP = "2"

const latest = ({ journal }: RunningRequest, gate: GateName): AskedGate | undefined =>
  journal.tally.gates.findLast(({ verdict }) => verdict.gate === gate)

const needsVerdict = (request: RunningRequest): Effect.Effect<boolean, JournalError> =>
  request.workspace.world.gates?.completion.mode === "active" && !request.submission.requireComplete
    ? hasWritten(request)
    : Effect.succeed(request.submission.requireComplete === true)

/** Runs no check and asks no model. */
export const completionReport = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<CompletionReport, JournalError> {
  const { requireChecks, requireComplete } = request.submission
  const asked = latest(request, "completion")
  const gate = asked && asked.basis === (yield* basisOfWork(request)) ? asked.verdict : undefined
  const checks = (yield* recordedChecks(request)).map(({ report }) => report)
  return {
    complete: gate?.auto_apply === true && checks.every(({ status }) => status === "passed"),
    required: requireChecks && !requireComplete ? "checks" : (yield* needsVerdict(request)) ? "gate" : undefined,
    checks,
    gate,
    explorer: latest(request, "explorer")?.verdict,
    explanation: asked?.explanation,
  }
})

/** Does what the request may not end without, and no servant has done for the work as it now stands. */
export const meetRequirements = Effect.fnUntraced(function* (
  request: RunningRequest,
  { from, text }: Answered,
): Effect.fn.Return<void, JournalError> {
  const { workspace, submission, journal } = request
  // A judge may be the one that answered.
  const caller = workspace.servants.get(from) ?? workspace.servants.values().next().value
  const isAsking = yield* needsVerdict(request)
  if (!caller || !(isAsking || submission.requireChecks)) return
  const { gate, checks } = yield* completionReport(request)
  if ((gate || !isAsking) && !checks.some(isDue)) return

  const place = workplaceOf(request, caller)
  const remaining_issues = journal.tally.partial ? ["A part of the work failed, timed out or was refused."] : []
  const work: Effect.Effect<unknown, JournalError> = isAsking
    ? askCompletionGate({ request, step: STEP, caller }, { implementation_summary: text, remaining_issues })
    : runChecks(request, STEP, place)
  // No turn holds the folder now, and another request's writer must not change it under the checks.
  const folders = folderUsesOf(request)
  yield* folders
    .take(request, STEP, { folder: realPath(place.workDir), writes: checks.length > 0 })
    .pipe(Effect.andThen(work), Effect.ensuring(Effect.sync(() => folders.leave(request, STEP))))
})
