// Starts the runs that are due, and takes up those that a dead daemon left.
import type { Invalid } from "@village/core/problems/problem"
import type { Village } from "@village/runtime/requests/village"
import type { JournalError } from "@village/store/journal/database"
import {
  adopt,
  claim,
  endedRuns,
  forget,
  readStates,
  ruleOf,
  type ScheduleState,
  startClock,
} from "@village/store/journal/schedules"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as FiberMap from "effect/FiberMap"
import type * as Scope from "effect/Scope"
import { followTriggers } from "../triggers/file.ts"
import { type Schedule, schedulesFile } from "./file.ts"
import { completeRun, completeWaitingRun, type Run } from "./run.ts"

export interface Scheduler {
  /** Looks at the file and the clock once. The runs that it starts go on until the scheduler's scope closes. */
  readonly tick: Effect.Effect<void, JournalError>
  /** Waits for the runs that have begun. */
  readonly idle: Effect.Effect<void>
}

/** Fails if schedules.json is broken from the start, when there is no good version to keep. */
export const openScheduler = Effect.fnUntraced(function* (
  village: Village["Service"],
  warn: (message: string) => void,
): Effect.fn.Return<Scheduler, Invalid, Scope.Scope> {
  const { store } = village
  const current = yield* followTriggers(village, schedulesFile, warn)
  const runs = yield* FiberMap.make<string, void, never>()

  function start(
    schedule: Schedule,
    fired: number,
    resumed: boolean,
    complete = (run: Run) => completeRun(village, run),
  ): Effect.Effect<unknown> {
    const run = { schedule, fired, resumed, warn: (message: string) => warn(`schedule \`${schedule.id}\`: ${message}`) }
    const completed = Effect.catch(complete(run), ({ message }) => Effect.sync(() => run.warn(message)))
    return FiberMap.run(runs, schedule.id, completed)
  }

  /** Another process's run is under way while that process lives. */
  const isElsewhere = ({ owner }: ScheduleState): Effect.Effect<boolean, JournalError> =>
    owner === null || owner === store.owner ? Effect.succeed(false) : store.isAlive(owner)

  const advance = Effect.fnUntraced(function* (schedule: Schedule, state: ScheduleState | undefined, now: number) {
    if (state?.rule !== ruleOf(schedule)) return yield* startClock(store, schedule, now)
    const { id, owner, due, fired } = state
    if (FiberMap.hasUnsafe(runs, id) || (yield* isElsewhere(state))) return undefined
    if (owner !== null) return (yield* adopt(store, id, owner)) && (yield* start(schedule, Number(fired), true))
    const claimed = schedule.enabled && due <= now && (yield* claim(store, schedule, due, now))
    return claimed && (yield* start(schedule, now, false))
  })

  const tick = Effect.gen(function* () {
    const schedules = yield* current
    const states = new Map(yield* readStates(store))
    const now = yield* Clock.currentTimeMillis
    const ended = schedules.length > 0 ? yield* endedRuns(store) : []
    for (const schedule of schedules) {
      const late = ended.find((run) => run.schedule === schedule.id)
      if (late && !FiberMap.hasUnsafe(runs, schedule.id))
        yield* start(schedule, late.fired, false, (run) => completeWaitingRun(village, run, late))
      yield* advance(schedule, states.get(schedule.id), now)
      states.delete(schedule.id)
    }
    for (const [id, removed] of states)
      if (!FiberMap.hasUnsafe(runs, id) && !(yield* isElsewhere(removed))) yield* forget(store, id)
  })

  return { tick, idle: FiberMap.awaitEmpty(runs) }
})
