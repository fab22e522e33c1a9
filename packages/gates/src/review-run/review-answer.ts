// The review of an answer that is already out. Whatever goes wrong in it, that answer stands.
import { hash } from "node:crypto"
import type { ReviewReason, ReviewRecord } from "@village/core/assessment/review-record"
import { findingsOf, reviewEvent } from "@village/core/assessment/review-status"
import type { Answered, Delivery } from "@village/core/delivery/delivery"
import { runtimePart } from "@village/core/delivery/message"
import type { ReviewSettings } from "@village/core/world/review-settings"
import { deliver } from "@village/runtime/delivery/deliver"
import { servantMember } from "@village/runtime/members/servant"
import { pollUntil } from "@village/runtime/state/background"
import type { RunningRequest } from "@village/runtime/state/running"
import { wholeMessage } from "@village/runtime/turns/steering"
import type { JournalError } from "@village/store/journal/database"
import { hasLaterRequest } from "@village/store/journal/requests"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { assessorFor } from "../gate-run/in-request.ts"
import type { Evidence } from "../review-policy/evidence.ts"
import { reconsiderationMessage } from "../review-policy/messages.ts"
import { type AnsweringTurn, answeringTurn } from "./answering-turn.ts"
import { assess, gatherEvidence } from "./assess.ts"
import { reconsider } from "./reconsider.ts"

/** Each status is stored at a step of its own, and the reconsideration's turn runs at that of `reconsidering`. */
const STEPS = { evaluating: "1.0", reconsidering: "1.1", finished: "1", skipped: "1" } as const

interface Review {
  readonly request: RunningRequest
  readonly first: Answered
  readonly turn: AnsweringTurn
  record: ReviewRecord
}

function advance(review: Review, change: Partial<ReviewRecord>): void {
  const { journal } = review.request
  const record = (review.record = { ...review.record, ...change })
  // A shutdown stores no outcome: whoever resumes the request closes its review.
  if (journal.suspended) return
  journal.store(STEPS[record.status], "review", record)
  journal.emit(STEPS[record.status], reviewEvent(record))
}

function skip(review: Review, reason: ReviewReason): Answered {
  advance(review, { status: "skipped", reason })
  return review.first
}

function finishOn(review: Review, second: Answered): Answered {
  advance(review, { status: "finished", reason: "reconsidered" })
  return review.first.outputs ? { ...second, outputs: { [second.from]: second.output } } : second
}

/** The journal knows of a later request in the conversation, whichever process took it. */
const hasNewInput = ({ id, runtime, conversation }: RunningRequest): Effect.Effect<boolean, JournalError> =>
  hasLaterRequest(runtime.store, conversation.id, id)

/** Looks for new input between two polls. If there is some, this goes no further, and the next poll drops the review. */
const unlessSuperseded = (request: RunningRequest): Effect.Effect<void, JournalError> =>
  Effect.flatMap(hasNewInput(request), (superseded) => (superseded ? Effect.never : Effect.void))

const secondTry = Effect.fnUntraced(function* (
  review: Review,
  findings: Partial<ReviewRecord>,
  { tools }: Evidence,
): Effect.fn.Return<Answered | ReviewReason, JournalError> {
  const { request, first, turn } = review
  const text = reconsiderationMessage({ ...review.record, ...findings }, request.workspace.world.language)
  // This status is on disk before anything is sent, so that a restart cannot ask for a second reconsideration.
  advance(review, { ...findings, status: "reconsidering", messageDigest: hash("sha256", text) })
  request.journal.writer.sync()
  yield* request.journal.writer.flush

  const delivery: Delivery = {
    ...turn.delivery,
    step: STEPS.reconsidering,
    message: { parts: [runtimePart(text)] },
    via: "review",
  }
  const { workspace } = request
  const reconsidering = servantMember(workspace, workspace.servants.get(delivery.to)!, (again) =>
    Effect.tap(reconsider(again, { ...turn, tools }, first.text), unlessSuperseded(request)),
  )
  const outcome = yield* deliver(request, delivery, reconsidering)
  if (outcome.status !== "answered") return "reconsideration_failed"
  return finishOn(review, outcome)
})

/** Gives the answer that the review finished on, or why it was skipped. */
const evaluate = Effect.fnUntraced(function* (
  review: Review,
  settings: ReviewSettings,
): Effect.fn.Return<Answered | ReviewReason, JournalError> {
  const { request, first, turn } = review
  const assessor = assessorFor(request, STEPS.evaluating, "review")
  if (Result.isFailure(assessor)) return "no_decision_model"
  advance(review, { status: "evaluating" })
  yield* unlessSuperseded(request)

  const own = { request: wholeMessage(request), answer: first.text, tools: turn.tools }
  const evidence = yield* gatherEvidence(own, turn.delegated, assessor.success)
  const assessed = yield* assess(evidence, settings, assessor.success).pipe(
    Effect.catchTag("BudgetExhausted", () => Effect.succeed(Result.fail("budget" as const))),
  )
  if (Result.isFailure(assessed)) return assessed.failure
  const { questions } = assessed.success
  const isDoubted = findingsOf(questions).length > 0
  // A second answer would take the place of one that a `then` has accepted, without passing through it.
  if (isDoubted && !turn.delivery.goesOn) {
    yield* unlessSuperseded(request)
    return yield* secondTry(review, assessed.success, evidence)
  }
  const hasAbstained = questions.some(({ outcome }) => outcome === "abstain")
  const reason = isDoubted ? "already_accepted" : hasAbstained ? "abstained" : "no_findings"
  advance(review, { ...assessed.success, status: "finished", reason })
  return first
})

/** After a restart nothing is evaluated or sent again. Only a reconsideration that had been stored whole is kept. */
function afterRestart(review: Review): Answered {
  const { request, first, record } = review
  const second = request.journal.recall(STEPS.reconsidering, "end")
  if (second?.status === "answered") return finishOn(review, second)
  if (record.reason) return first
  return skip(review, record.status === "reconsidering" ? "delivery_uncertain" : "restart_no_retry")
}

/** Gives the answer that the request ends on. `deadline` returns when the request's own time is up. */
export const reviewAnswer = Effect.fnUntraced(function* (
  request: RunningRequest,
  first: Answered,
  settings: ReviewSettings,
  deadline: Effect.Effect<unknown>,
): Effect.fn.Return<Answered, JournalError> {
  const turn = yield* answeringTurn(request, first)
  if (!turn) return first
  const { journal } = request
  const record = journal.tally.review ?? {
    status: "evaluating",
    agent: first.from,
    turn: turn.delivery.step,
    answerDigest: hash("sha256", first.text),
    calls: turn.tools.map(({ id }) => id),
    questions: [],
  }
  const review: Review = { request, first, turn, record }
  if (journal.recall(turn.delivery.step, "end")) return afterRestart(review)

  const newInput = Effect.as(pollUntil(hasNewInput(request)), "new_input" as const)
  const dropped = Effect.raceFirst(newInput, Effect.as(deadline, "timeout" as const))
  const ended = yield* Effect.raceFirst(evaluate(review, settings), dropped).pipe(
    Effect.catchDefect(() => Effect.succeed("internal_error" as const)),
    Effect.onInterrupt(() => Effect.sync(() => skip(review, "cancelled"))),
  )
  return typeof ended === "string" ? skip(review, ended) : ended
})
