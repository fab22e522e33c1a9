// How gates and review join a request. A village that has neither loads no more of this package than this file needs.
import type { Outcome, Unanswered } from "@village/core/delivery/delivery"
import type { Conclusion, Hooks } from "@village/runtime/state/hooks"
import type { RunningRequest } from "@village/runtime/state/running"
import { workDirOf } from "@village/runtime/state/turn"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import { holdsWriters } from "./gate-policy/verdict.ts"
import { citationInstruction, cite } from "./review-policy/citation.ts"

const isReviewed = ({ workspace }: RunningRequest): boolean => workspace.world.answerReview?.mode === "auto"

const isGated = ({ workspace, submission, journal }: RunningRequest): boolean =>
  workspace.world.gates !== undefined || submission.requireComplete === true || journal.tally.gates.length > 0

/** The answer is reviewed first, and then the checks run and the completion gate is asked, where that is required. */
const secondOpinion = Effect.fnUntraced(function* (
  request: RunningRequest,
  first: Outcome,
  deadline: Effect.Effect<Unanswered>,
): Effect.fn.Return<Conclusion, JournalError> {
  const { answerReview } = request.workspace.world
  let outcome = first
  if (first.status === "answered" && answerReview?.mode === "auto") {
    const { reviewAnswer } = yield* Effect.promise(() => import("./review-run/review-answer.ts"))
    outcome = yield* reviewAnswer(request, first, answerReview, deadline)
  }
  if (!isGated(request)) return { outcome }

  const { completionReport, meetRequirements } = yield* Effect.promise(() => import("./gate-run/completion-report.ts"))
  if (outcome.status === "answered")
    outcome = yield* Effect.raceFirst(Effect.as(meetRequirements(request, outcome), outcome), deadline)
  return { outcome, completion: yield* completionReport(request) }
})

export const gateHooks: Hooks = {
  beforeDelivery(request, { to, via }) {
    if (via === "review" || !holdsWriters(request.journal.tally.gates)) return undefined
    const servant = request.workspace.servants.get(to)
    if (!servant || servant.readOnly || !workDirOf(request, servant)) return undefined
    return { reason: "explore_more", why: `the explorer gate wants more evidence before ${to} changes anything.` }
  },
  beforeAnswer({ workspace }) {
    const instruction = citationInstruction(workspace.world)
    // Many models never see a call's id, so a result that may be cited carries it.
    return instruction === undefined ? undefined : { instruction, underResult: cite }
  },
  afterAnswer: (request, outcome, deadline) =>
    isReviewed(request) || isGated(request) ? secondOpinion(request, outcome, deadline) : undefined,
}
