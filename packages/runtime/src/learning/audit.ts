// Asking the teacher about a call that the local model has decided. Nothing waits for the answer.
import type { Answers } from "@village/core/decision/question"
import type { EventRecord } from "@village/core/events/event"
import { type JudgeFile, MODEL_TEACHER } from "@village/core/judges/judge"
import type { Advice } from "@village/core/learning/learner"
import {
  BY_MODEL,
  type PendingAudit,
  routeBefore,
  routeName,
  type Taught,
  taughtAt,
} from "@village/core/learning/taught"
import type { JournalError } from "@village/store/journal/database"
import { KEEPS_NOTHING } from "@village/store/journal/journal"
import { addAudit, waitId } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { BudgetExhausted } from "../budget/reservation.ts"
import { decide } from "../calls/decide.ts"
import { leaveNotices } from "../state/notices.ts"
import { RequestJournal } from "../state/request-journal.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"
import { itemFor, type LearningCall, placeOf } from "./call.ts"

const PERSONS_AUDIT_MS = 7 * 86_400_000
/** Unless the decision model has a deadline of its own. A command must not wait out an outage before it exits. */
const MODELS_AUDIT_MS = 30_000

export function beginAudit(
  request: RunningRequest,
  call: LearningCall,
  { answers, guess }: Extract<Advice, { do: "audit" }>,
): void {
  const { id, runtime, journal, conversation } = request
  const { step, file, learning, state, known } = call
  const taken = routeName(file, answers, known, routeBefore(state))
  const audit: PendingAudit = { ...placeOf(request, call), state, known, guess, taken }
  // One that fails, or that the budget has no room for, is only a label less.
  if (learning.ask === MODEL_TEACHER)
    return void (request.afterwards ??= []).push(Effect.ignore(askModel(request, file, audit)))

  const time = runtime.now()
  const item = { id: waitId(id, `${step}.audit`), to: learning.ask, request: id, conversation: conversation.id }
  const asked = { ...itemFor(call), audit }
  addAudit(journal.writer, { ...item, kind: "audit", time, expires: time + PERSONS_AUDIT_MS, asked })
  leaveNotices(runtime, journal.writer, request, { ...item, kind: "audit" })
}

/** The request has left this process and may be running in another, so nothing is added to its steps. */
const askModel = Effect.fnUntraced(function* (
  request: RunningRequest,
  file: JudgeFile,
  audit: PendingAudit,
): Effect.fn.Return<void, BudgetExhausted | JournalError> {
  const { id, runtime, workspace } = request
  const spent: Array<EventRecord> = []
  const sinks = { log: runtime.log, tell: (record: EventRecord) => void spent.push(record) }
  const journal = new RequestJournal(id, KEEPS_NOTHING, runtime.now, sinks)
  const timeoutMs = workspace.decisionModel?.timeoutSecs === undefined ? MODELS_AUDIT_MS : undefined
  const asked = { state: audit.state, questions: file.questions, timeoutMs }
  const decision = yield* decide({ ...request, journal, requester: {} }, audit.step, audit.judge, asked)
  if (decision.decided)
    yield* finishAudit(runtime, file, audit, { taughtBy: BY_MODEL, answers: decision.answers, spent })
})

export function finishAudit(
  { addLesson, log, now }: Runtime,
  file: JudgeFile,
  audit: PendingAudit,
  { taughtBy, answers, spent }: Pick<Taught, "spent"> & { readonly taughtBy: string; readonly answers: Answers },
): Effect.Effect<void, JournalError> {
  const { judge, request, step, state, known, guess, taken } = audit
  const routes = { taken, meant: routeName(file, answers, known, routeBefore(state)) }
  const taught = taughtAt(audit, { kind: "audit", taughtBy, state, answers, known, guess }, { routes, spent })
  return Effect.map(addLesson(taught), () => {
    log({ event: "audit", judge, by: taughtBy, agreed: taken === routes.meant, time: now(), request, step })
  })
}
