// What follows a request's answer where there is review or a gate. Other villages load none of it.
import type { Outcome, Unanswered } from "@village/core/delivery/delivery"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { RunningRequest } from "../state/running.ts"

export const wantsSecondOpinion = ({ workspace: { world }, submission, journal }: RunningRequest): boolean =>
  world.answerReview?.mode === "auto" ||
  world.gates !== undefined ||
  submission.requireComplete === true ||
  journal.tally.gates.length > 0

/** First the answer goes out, then it is reviewed, and last the completion gate is asked, if that is required. */
export const secondOpinion = Effect.fnUntraced(function* (
  request: RunningRequest,
  first: Outcome,
  deadline: Effect.Effect<Unanswered>,
): Effect.fn.Return<Outcome, JournalError> {
  const { workspace, submission, journal, requester } = request
  const { answerReview, gates } = workspace.world
  let outcome = first
  if (first.status === "answered") {
    yield* journal.writer.flush
    journal.tally.first = first
    requester.onAnswer?.(first.text)
    if (answerReview?.mode === "auto") {
      const { reviewAnswer } = yield* Effect.promise(() => import("@village/gates/review/review-answer"))
      outcome = yield* reviewAnswer(request, first, answerReview, deadline)
    }
  }
  if (!gates && !submission.requireComplete && journal.tally.gates.length === 0) return outcome

  const { completionReport, requireVerdict } = yield* Effect.promise(
    () => import("@village/gates/gates/completion-report"),
  )
  if (submission.requireComplete && outcome.status === "answered")
    outcome = yield* Effect.raceFirst(Effect.as(requireVerdict(request, outcome), outcome), deadline)
  journal.tally.completion = yield* completionReport(request)
  return outcome
})
