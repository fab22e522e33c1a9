// One run of a schedule: its first command, its request, and the command that gets the result.
import { invalid } from "@village/core/problems/problem"
import type { FinalStatus, RequestResult } from "@village/core/requests/result"
import type { Village } from "@village/runtime/requests/village"
import { JournalError } from "@village/store/journal/database"
import { findKeyed } from "@village/store/journal/requests"
import { conclude, concludeWaiting, putRunAside, release, type WaitingRun } from "@village/store/journal/schedules"
import * as Effect from "effect/Effect"
import { commandsOf } from "../triggers/commands.ts"
import type { Schedule } from "./file.ts"

export interface Run {
  readonly schedule: Schedule
  /** When it was claimed, which tells it from the schedule's other runs. */
  readonly fired: number
  /** An earlier process began it, and died. */
  readonly resumed: boolean
  readonly warn: (message: string) => void
}

const ask = Effect.fnUntraced(function* (
  village: Village["Service"],
  { schedule, fired, resumed, warn }: Run,
): Effect.fn.Return<RequestResult | "called_off", Error> {
  const { id, to, conversation, facts, timeoutSecs, before } = schedule
  // No header can hold a line break, so no caller's key is ever the same.
  const idempotencyKey = `schedule\n${id}\n${fired}`
  if (resumed) {
    const sent = yield* findKeyed(village.store, idempotencyKey)
    if (sent) return yield* village.find(sent.id).endedOrWaiting
    if (before) return yield* invalid("the daemon stopped during `before`, which is not run twice")
  }

  const message = yield* commandsOf(village.source.first, "schedule", schedule).before(schedule.message)
  if (message === undefined) return "called_off"
  const submission = { message, to, conversation, facts, timeoutSecs, idempotencyKey, standalone: true }
  return yield* (yield* village.submit(submission, { onWarning: warn })).endedOrWaiting
})

/** Carries out a claimed run. If it is interrupted or the journal fails, the claim stands, to be taken up again. */
export const completeRun = Effect.fnUntraced(function* (
  village: Village["Service"],
  run: Run,
): Effect.fn.Return<void, JournalError> {
  const { store } = village
  const { schedule, warn } = run
  const { id } = schedule
  const ended = yield* Effect.catch(ask(village, run), (error) =>
    error instanceof JournalError
      ? Effect.fail(error)
      : Effect.sync(() => {
          warn(`nothing was sent: ${error.message}`)
          return "not_sent" as const
        }),
  )
  if (typeof ended === "string") {
    if (yield* conclude(store, id, ended)) village.announce({ event: "schedule", schedule: id, outcome: ended })
  } else if (ended.status === "running") {
    // A person may take days, and the schedule's next runs must not wait for them.
    yield* putRunAside(store, id, ended.request)
    village.announce({ event: "schedule", schedule: id, outcome: "waiting", sent: ended.request })
  } else if (yield* conclude(store, id, ended.status)) yield* report(village, run, ended, ended.status)
  yield* release(store, id)
})

/** The rest of a run whose request waited for a person, and has now ended. */
export const completeWaitingRun = Effect.fnUntraced(function* (
  village: Village["Service"],
  run: Run,
  waiting: WaitingRun,
): Effect.fn.Return<void, JournalError> {
  const result = yield* village.find(waiting.request).ended
  if (yield* concludeWaiting(village.store, waiting, result.status)) yield* report(village, run, result, result.status)
})

/** Comes after the outcome is stored, so that a crash never makes `onResult` run twice. */
const report = Effect.fnUntraced(function* (
  village: Village["Service"],
  { schedule, warn }: Run,
  result: RequestResult,
  outcome: FinalStatus,
): Effect.fn.Return<void> {
  village.announce({ event: "schedule", schedule: schedule.id, outcome, sent: result.request })
  if (result.error) warn(`${outcome}: ${result.error}`)
  yield* commandsOf(village.source.first, "schedule", schedule).onResult(result, warn)
})
