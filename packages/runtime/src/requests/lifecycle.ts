// One request, from its first delivery to its stored result.
import { makeBudget } from "@village/core/budget/budget"
import type { Delivery, Outcome, Unanswered } from "@village/core/delivery/delivery"
import { textMessage } from "@village/core/delivery/message"
import type { EventRecord, VillageEvent } from "@village/core/events/event"
import { errorMessage } from "@village/core/problems/error-message"
import type { RequestResult } from "@village/core/requests/result"
import type { Tally } from "@village/core/delivery/tally"
import { closed } from "@village/core/assessment/review-status"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { lostCalls } from "../budget/lost-calls.ts"
import type { Conversation } from "../state/conversation.ts"
import { deliver } from "../delivery/deliver.ts"
import type { JournalError } from "@village/store/journal/database"
import { requestsAhead, type StoredRequest, writeResult } from "@village/store/journal/requests"
import type { Progress } from "@village/store/journal/steps"
import { RequestJournal } from "../state/request-journal.ts"
import type { Requester } from "../state/requester.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"
import type { Conclusion } from "../state/hooks.ts"

export const CANCELLED: Unanswered = { status: "cancelled", reason: "the request was cancelled" }

export interface Start {
  readonly stored: StoredRequest
  readonly workspace: Workspace
  readonly requester: Requester
  /** What a former run had done. */
  readonly progress?: Progress
}

export const startOf = ({ submission: { to, message } }: StoredRequest): VillageEvent => ({
  event: "request start",
  to,
  chars: message.length,
})

/** Only the time of day spans processes, so it is read once, as a request is taken up. */
const ageOf = ({ now }: Runtime, { created }: StoredRequest): number => Math.max(0, now() - created)

export function prepareRequest(runtime: Runtime, conversation: Conversation, start: Start): RunningRequest {
  const { stored, workspace, requester, progress } = start
  const { id, submission } = stored
  const { tokenBudget, dailyTokenBudget } = workspace.world
  const { onEvent } = requester
  const { log, events } = runtime
  function tell(record: EventRecord): void {
    events.tell(record)
    onEvent?.(record)
  }
  const journal = new RequestJournal(id, runtime.store.writer(), runtime.now, { log, tell }, progress)

  for (const [step, call] of progress ? lostCalls(progress.events) : []) {
    journal.append(step, call)
    if (requester.budget?.unit === "dollars") requester.budget.spent += call.cost ?? 0
  }
  const { spend, cost } = journal.tally.usage
  const own = [
    makeBudget("tokens", submission.budget ?? tokenBudget, submission.budget ? "--budget" : "tokenBudget", spend),
  ]
  if (submission.maxCost !== undefined) own.push(makeBudget("dollars", submission.maxCost, "--max-cost", cost))
  if (requester.budget) own.push(requester.budget)
  const budgets = () => (dailyTokenBudget ? [...own, runtime.dailyBudget(dailyTokenBudget, runtime.now())] : own)

  return {
    id,
    submission,
    runtime,
    workspace,
    conversation,
    requester,
    journal,
    began: runtime.uptime() - ageOf(runtime, stored),
    budgets,
    tickets: new Map(),
    held: new Map(),
    writes: 0,
    stopped: false,
  }
}

/** A conversation runs in one process at a time, and they take turns in the order of their requests. */
const awaitConversation = Effect.fnUntraced(function* ({ store, events }: Runtime, stored: StoredRequest) {
  const firstAhead = requestsAhead(store, stored).pipe(
    Effect.flatMap(Effect.filter(({ owner }) => store.isAlive(owner))),
    Effect.map(([first]) => first?.id ?? null),
  )
  let ahead = yield* firstAhead
  while (ahead !== null) {
    const awaited: string = ahead
    ahead = yield* events.until(
      awaited,
      Effect.map(firstAhead, (first) => (first === awaited ? undefined : first)),
    )
  }
})

const firstDelivery = ({ submission: { to, message } }: RunningRequest): Delivery => ({
  step: "0",
  to,
  message: textMessage(undefined, message),
  hop: 0,
  via: "ask",
  answers: "user",
})

const timeUp = ({ runtime, began }: RunningRequest, timeoutSecs: number): Effect.Effect<Unanswered> =>
  Effect.suspend(() => Effect.sleep(Math.max(0, began + timeoutSecs * 1000 - runtime.uptime()))).pipe(
    Effect.as({ status: "timeout", reason: `the request timed out after ${timeoutSecs} s` }),
  )

/** The request's whole tree. Interrupting it stops all of it. `entry` runs once its conversation is free. */
export function work(
  request: RunningRequest,
  stored: StoredRequest,
  entry: Effect.Effect<void, JournalError>,
): Effect.Effect<Outcome, JournalError> {
  const { runtime, conversation, submission, journal } = request
  const delivered = Effect.flatMap(entry, () => deliver(request, firstDelivery(request)))
  const tree = conversation.spoken
    ? delivered
    : Effect.andThen(conversation.inOrder(awaitConversation(runtime, stored), journal.isResumed), delivered)
  const { timeoutSecs } = submission
  const deadline = timeoutSecs === undefined ? Effect.never : timeUp(request, timeoutSecs)
  return Effect.flatMap(timeoutSecs === undefined ? tree : Effect.raceFirst(tree, deadline), (outcome) => {
    const more = runtime.hooks.afterAnswer(request, outcome, deadline)
    return more ? followUp(request, outcome, more) : Effect.succeed(outcome)
  })
}

/** The requester gets the answer at once, and the result when `more` is over. */
const followUp = Effect.fnUntraced(function* (
  { journal, requester }: RunningRequest,
  first: Outcome,
  more: Effect.Effect<Conclusion, JournalError>,
): Effect.fn.Return<Outcome, JournalError> {
  if (first.status === "answered") {
    yield* journal.writer.flush
    journal.tally.addFirstAnswer(first)
    requester.onAnswer?.(first.text)
  }
  const { outcome, completion } = yield* more
  journal.tally.addCompletion(completion)
  return outcome
})

/** A request with no outcome is still running. */
export function resultOf(
  { id, conversation }: Pick<StoredRequest, "id" | "conversation">,
  { routes, partial, truncated, usage, first, review, completion }: Readonly<Tally>,
  outcome?: Outcome,
): RequestResult {
  const head = { request: id, conversation, status: outcome?.status ?? "running" } as const
  const reviewed = review && {
    review: outcome ? closed(review) : review,
    ...(review.reason === "reconsidered" && { firstAnswer: first?.text }),
  }
  const tail = { routes, partial, truncated, usage, ...reviewed, ...(completion && { completion }) }
  if (outcome?.status !== "answered")
    return { ...head, answer: first?.text ?? "", ...(outcome && { error: outcome.reason }), ...tail }
  const { text, from, output, outputs } = outcome
  return { ...head, answer: text, from, ...(output !== undefined && { output }), ...(outputs && { outputs }), ...tail }
}

const failure = (error: unknown): Unanswered => ({
  status: "failed",
  reason: errorMessage(error),
})

/** Ends the request in the journal. The result is given only once it is stored, or else says why it could not be. */
export function conclude(
  runtime: Runtime,
  stored: StoredRequest,
  journal: RequestJournal,
  outcome: Outcome,
  elapsedMs = ageOf(runtime, stored),
): Effect.Effect<RequestResult> {
  const result = resultOf(stored, journal.tally, outcome)
  journal.emit("0", { event: "request end", status: outcome.status, elapsed_ms: elapsedMs })
  writeResult(journal.writer, stored.owner, result)
  return Effect.catch(Effect.as(journal.writer.flush, result), (error) =>
    runtime.store.unstored.fail(stored, resultOf(stored, journal.tally, failure(error))),
  )
}

/** What comes after `work`, however that ended. A shutdown stores no outcome. */
export function finish(
  request: RunningRequest,
  stored: StoredRequest,
  exit: Exit.Exit<Outcome, JournalError>,
): Effect.Effect<RequestResult> {
  const { runtime, journal } = request
  const end = (outcome: Outcome) => conclude(runtime, stored, journal, outcome, runtime.uptime() - request.began)
  if (Exit.isSuccess(exit)) return end(exit.value)
  if (journal.suspended) return Effect.succeed(resultOf(stored, journal.tally))
  return end(Cause.hasInterruptsOnly(exit.cause) ? CANCELLED : failure(Cause.squash(exit.cause)))
}
