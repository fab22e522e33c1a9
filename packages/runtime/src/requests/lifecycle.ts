// One request, from its first delivery to its stored result.
import { closed } from "@village/core/assessment/review-status"
import { type Budget, makeBudget } from "@village/core/budget/budget"
import type { Delivery, Outcome, Unanswered } from "@village/core/delivery/delivery"
import { withFiles } from "@village/core/delivery/envelope"
import { textMessage } from "@village/core/delivery/message"
import type { Tally } from "@village/core/delivery/tally"
import type { EventRecord, VillageEvent } from "@village/core/events/event"
import { errorMessage } from "@village/core/problems/error-message"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import { callerOf } from "@village/core/workspace/callers"
import type { Workspace } from "@village/core/workspace/workspace"
import { type JournalError, NEVER } from "@village/store/journal/database"
import { type StoredRequest, writeResult } from "@village/store/journal/requests"
import { writeAside, writeAsleep, writeAwake } from "@village/store/journal/sleep"
import type { Progress } from "@village/store/journal/steps"
import { closeWaits } from "@village/store/journal/waits"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { lostCalls } from "../budget/lost-calls.ts"
import { deliver } from "../delivery/deliver.ts"
import type { Conversation } from "../state/conversation.ts"
import type { Conclusion } from "../state/hooks.ts"
import { leaveNotices } from "../state/notices.ts"
import { RequestJournal } from "../state/request-journal.ts"
import type { Requester } from "../state/requester.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"
import { passOnUnheard } from "../state/steering.ts"
import { Waiting } from "../state/waiting.ts"
import { recordResult, recordSoFar, recordTranscript } from "../threads/record.ts"
import { rememberAbandoned } from "../turns/abandoned.ts"

export const CANCELLED: Unanswered = { status: "cancelled", reason: "the request was cancelled" }

export interface Start {
  readonly stored: StoredRequest
  readonly workspace: Workspace
  readonly requester: Requester
  /** What a former run had done. */
  readonly progress?: Progress
}

export const startOf = ({ submission: { to, message, caller } }: StoredRequest): VillageEvent => ({
  event: "request start",
  to,
  chars: message.length,
  ...(caller !== undefined && { caller }),
})

/** Only the time of day spans processes, so it is read once, as a request is taken up. */
const ageOf = ({ now }: Runtime, { created }: StoredRequest): number => Math.max(0, now() - created)

const sharedBudgetOf = (runtime: Runtime, { sharedCost }: Pick<Submission, "sharedCost">): Budget | undefined =>
  sharedCost && runtime.sharedCostBudget(sharedCost)

/** What pays for a request that has spent this much. The day's budget changes at midnight, and so is looked up each time. */
export function budgetsOf(
  runtime: Runtime,
  workspace: Workspace,
  submission: StoredRequest["submission"],
  { spend, cost }: RequestResult["usage"],
  shared = sharedBudgetOf(runtime, submission),
): RunningRequest["budgets"] {
  const { tokenBudget, dailyTokenBudget } = workspace.world
  const callersBudget = callerOf(workspace, submission)?.dailyTokenBudget
  const own = [
    makeBudget("tokens", submission.budget ?? tokenBudget, submission.budget ? "--budget" : "tokenBudget", spend),
  ]
  if (submission.maxCost !== undefined) own.push(makeBudget("dollars", submission.maxCost, "--max-cost", cost))
  if (shared) own.push(shared)
  if (!dailyTokenBudget && !callersBudget) return () => own
  return () => [
    ...own,
    ...(callersBudget ? [runtime.dailyBudget(callersBudget, runtime.now(), submission.caller)] : []),
    ...(dailyTokenBudget ? [runtime.dailyBudget(dailyTokenBudget, runtime.now())] : []),
  ]
}

export function prepareRequest(
  runtime: Runtime,
  conversation: Conversation,
  start: Start,
  onStalled: () => void,
  endWith: (outcome: Outcome) => void,
): RunningRequest {
  const { stored, workspace, requester, progress } = start
  const { id, submission } = stored
  const { onEvent } = requester
  const { log, events } = runtime
  function tell(record: EventRecord): void {
    events.tell(record)
    onEvent?.(record)
  }
  const journal = new RequestJournal(id, runtime.store.writer(), runtime.now, { log, tell }, progress)

  if (stored.isAsleep) writeAwake(journal.writer, id)
  const shared = requester.budget ?? sharedBudgetOf(runtime, submission)
  for (const [step, call] of progress ? lostCalls(progress.events) : []) {
    journal.append(step, call)
    if (shared?.unit === "dollars") shared.spent += call.cost ?? 0
  }

  return {
    id,
    submission,
    created: stored.created,
    slept: stored.slept,
    runtime,
    workspace,
    conversation,
    requester,
    journal,
    waiting: new Waiting(onStalled),
    began: runtime.uptime() - ageOf(runtime, stored),
    first: firstDelivery(stored),
    deadline: deadlineOf(stored),
    endWith,
    budgets: budgetsOf(runtime, workspace, submission, journal.tally.usage, shared),
    tickets: new Map(),
    facts: {},
    exchanges: new Map(),
    writes: 0,
    stopped: false,
  }
}

const firstDelivery = ({ submission: { to, message, files } }: StoredRequest): Delivery => ({
  step: "0",
  to,
  message: withFiles(textMessage(undefined, message), files),
  hop: 0,
  via: "ask",
  answers: "user",
})

export const timedOut = (timeoutSecs: number | undefined): Unanswered => ({
  status: "timeout",
  reason: `the request timed out after ${timeoutSecs} s`,
})

const timeUp = ({ runtime, began }: RunningRequest, timeoutSecs: number): Effect.Effect<Unanswered> =>
  Effect.suspend(() => Effect.sleep(Math.max(0, began + timeoutSecs * 1000 - runtime.uptime()))).pipe(
    Effect.as(timedOut(timeoutSecs)),
  )

/** The request's whole tree, from `entry` on. Interrupting it stops all of it. `cut` takes the place of its timeout. */
export function work(
  request: RunningRequest,
  entry: Effect.Effect<void, JournalError>,
  cut: Effect.Effect<Unanswered> | undefined,
): Effect.Effect<Outcome, JournalError> {
  const { runtime, submission, journal } = request
  if (submission.files) {
    const bytes = submission.files.reduce((sum, file) => sum + file.bytes, 0)
    journal.emit("0", { event: "attachments", files: submission.files.length, bytes })
  }
  const ready = submission.earlier ? Effect.andThen(entry, recordTranscript(request)) : entry
  const delivered = Effect.flatMap(ready, () => deliver(request, request.first))
  // What was woken only to be stopped ends as `cut` says, even if this process cannot replay it, as for want of a key.
  const tree = cut ? Effect.andThen(delivered, request.waiting.forEver) : delivered
  const { timeoutSecs } = submission
  const deadline = timeoutSecs === undefined ? Effect.never : timeUp(request, timeoutSecs)
  const isLimited = cut !== undefined || timeoutSecs !== undefined
  return Effect.flatMap(isLimited ? Effect.raceFirst(tree, cut ?? deadline) : tree, (outcome) => {
    const more = runtime.hooks.afterAnswer(request, outcome, deadline)
    return more ? followUp(request, outcome, more) : Effect.succeed(outcome)
  })
}

/** The requester gets the answer at once, and the result when `more` is over. */
const followUp = Effect.fnUntraced(function* (
  request: RunningRequest,
  first: Outcome,
  more: Effect.Effect<Conclusion, JournalError>,
): Effect.fn.Return<Outcome, JournalError> {
  const { journal, requester } = request
  if (first.status === "answered") {
    recordSoFar(request, { status: "answered", reply: first.text, from: first.from })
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
  { routes, partial, truncated, usage, first, review, completion, steering }: Readonly<Tally>,
  outcome?: Outcome,
): RequestResult {
  const head = { request: id, conversation, status: outcome?.status ?? "running" } as const
  const reviewed = review && {
    review: outcome ? closed(review) : review,
    ...(review.reason === "reconsidered" && { firstAnswer: first?.text }),
  }
  const tail = {
    routes,
    partial,
    truncated,
    usage,
    ...reviewed,
    ...(completion && { completion }),
    ...(steering?.next && { next: steering.next }),
  }
  if (outcome?.status !== "answered")
    return { ...head, answer: first?.text ?? "", ...(outcome && { error: outcome.reason }), ...tail }
  const { text, from, did, output, outputs } = outcome
  return {
    ...head,
    answer: text,
    from,
    ...(did && { returned: true }),
    ...(output !== undefined && { output }),
    ...(outputs && { outputs }),
    ...tail,
  }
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
  request?: RunningRequest,
): Effect.Effect<RequestResult> {
  const end = (changedFiles?: ReadonlyArray<string>) =>
    storeResult(runtime, stored, journal, outcome, request, changedFiles)
  if (!journal.tally.hasSnapshot) return end(request?.canWrite && [])
  // Snapshots that cannot be read must not keep the request from ending.
  return Effect.matchEffect(runtime.snapshots.finish(stored.id), { onSuccess: end, onFailure: () => end() })
}

function storeResult(
  runtime: Runtime,
  stored: StoredRequest,
  journal: RequestJournal,
  outcome: Outcome,
  request: RunningRequest | undefined,
  changedFiles: ReadonlyArray<string> | undefined,
): Effect.Effect<RequestResult> {
  const elapsedMs = request ? runtime.uptime() - request.began : ageOf(runtime, stored)
  passOnUnheard(stored, journal, runtime.now)
  const result = { ...resultOf(stored, journal.tally, outcome), ...(changedFiles && { changedFiles }) }
  journal.emit("0", {
    event: "request end",
    status: outcome.status,
    elapsed_ms: elapsedMs,
    ...(result.returned && { returned: true }),
  })
  recordResult(stored, journal, result, request)
  if (stored.submission.attended || journal.tally.hasWaited) closeWaits(journal.writer, stored.id)
  writeResult(journal.writer, stored.owner, result)
  leaveNotices(runtime, journal.writer, stored)
  return onceStored(runtime, stored, journal, result)
}

const onceStored = (
  { store }: Runtime,
  stored: StoredRequest,
  journal: RequestJournal,
  result: RequestResult,
): Effect.Effect<RequestResult> =>
  Effect.catch(Effect.as(journal.writer.flush, result), (error) =>
    store.unstored.fail(stored, resultOf(stored, journal.tally, failure(error))),
  )

/** When its `timeoutSecs` are up, by the time of day. */
export const deadlineOf = ({ created, submission: { timeoutSecs = Infinity } }: StoredRequest): number =>
  Math.min(NEVER, Math.ceil(created + timeoutSecs * 1000))

/** Stores that a suspended request is asleep. As after a clean shutdown, this counts as no crash. */
export function fallAsleep(request: RunningRequest, how: "holding" | "aside"): void {
  const { id, runtime, journal, requester, waiting, tickets, deadline } = request
  runtime.quarantine.leave(request)
  // An answer that it no longer waits for would wake it again and again.
  closeWaits(
    journal.writer,
    id,
    waiting.items.map((item) => item.id),
  )
  if (how === "aside") writeAside(journal.writer, id)
  writeAsleep(journal.writer, id, Math.min(deadline, ...waiting.items.map(({ expires }) => expires)), {
    isStreamed: requester.onText !== undefined,
    workedMs: Object.fromEntries(tickets.entries().map(([step, { clock }]) => [step, clock?.workedMs ?? 0])),
  })
}

export interface Finishing {
  readonly request: RunningRequest
  readonly stored: StoredRequest
  isAsleep: boolean
  /** What it was stopped to end with, if it was not cancelled. */
  ending?: Outcome
}

/** What comes after `work`, however that ended. A shutdown stores no outcome. */
export function finish(
  { request, stored, isAsleep, ending }: Finishing,
  exit: Exit.Exit<Outcome, JournalError>,
): Effect.Effect<RequestResult> {
  const { runtime, journal } = request
  function end(outcome: Outcome): Effect.Effect<RequestResult> {
    const concluded = () => conclude(runtime, stored, journal, outcome, request)
    if (!journal.isResumed || outcome.status === "answered") return concluded()
    // A journal that cannot be read must not keep the request from ending.
    return Effect.flatMap(Effect.ignore(rememberAbandoned(runtime, stored, journal, outcome)), concluded)
  }
  if (Exit.isSuccess(exit)) return end(exit.value)
  if (isAsleep) return onceStored(runtime, stored, journal, resultOf(stored, journal.tally))
  if (journal.suspended) return Effect.succeed(resultOf(stored, journal.tally))
  return end(Cause.hasInterruptsOnly(exit.cause) ? (ending ?? CANCELLED) : failure(Cause.squash(exit.cause)))
}
