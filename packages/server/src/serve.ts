import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type { JournalError } from "@village/store/journal/database"
import { checkHealth } from "@village/store/journal/health"
import { forOnlookers } from "@village/store/journal/journal"
import type { Requester } from "@village/runtime/state/requester"
import type { Village } from "@village/runtime/requests/village"
import type { OpenOptions } from "@village/village/open/open"
import { openScheduler } from "./schedules/scheduler.ts"
import type { Daemon } from "./daemon/daemon.ts"
import { type AppOptions, makeApp } from "./app.ts"
import { type Address, listen } from "./http/listen.ts"
import { loadToken, type Token } from "./http/token.ts"
import { makeIntake } from "./daemon/intake.ts"
import { LiveText } from "./daemon/live-text.ts"
import { watchMetrics } from "./daemon/metrics.ts"
import { Readers } from "./daemon/readers.ts"

export { newPass } from "./http/token.ts"

export interface DaemonOptions extends Address, AppOptions {
  /** How many requests may be unfinished at once. */
  readonly maxRequests: number
  /** How long running requests get to finish when it stops. */
  readonly graceSecs: number
}

/** How often it looks for broken edits, and for requests that another daemon left when it died. */
const LOOK_MS = 2000
const TICK_MS = 500

/** Gives `work` that reports its failures, and one that lasts only once. */
function reporting(work: Effect.Effect<unknown, JournalError>, report: (why: string) => void) {
  let failure: string | undefined
  return work.pipe(
    Effect.map(() => (failure = undefined)),
    Effect.tapError(({ message }) => Effect.sync(() => message !== failure && report((failure = message)))),
  )
}

/** Repeats a chore until the scope closes, never cutting one short. */
const keepDoing = (chore: Effect.Effect<unknown, JournalError>, everyMs: number, report: (why: string) => void) =>
  reporting(chore, report).pipe(
    Effect.ignore,
    Effect.uninterruptible,
    Effect.repeat(Schedule.spaced(everyMs)),
    Effect.forkScoped({ startImmediately: true }),
  )

/** How a daemon opens its village. On PostgreSQL it joins the cluster, whose code is loaded only then. */
export const asDaemon = (graceSecs: number): OpenOptions => ({
  origin: "daemon",
  shareRequests: Effect.fnUntraced(function* (runtime, postgres, announce) {
    const { joinCluster } = yield* Effect.promise(() => import("./cluster/join.ts"))
    return yield* joinCluster(runtime, postgres, { graceSecs, announce })
  }),
})

/** Serves a village that was opened `asDaemon`. Closing the scope stops it gracefully. */
export const startDaemon = Effect.fnUntraced(function* (
  village: Village["Service"],
  options: DaemonOptions,
): Effect.fn.Return<{ readonly url: string; readonly token: Token }, Invalid, Scope.Scope> {
  const { maxRequests, graceSecs, warn } = options
  const token = yield* loadToken(village.source.first.dir, village.source.env)
  const requester: Requester = { onWarning: warn }
  const intake = makeIntake(village, maxRequests, requester)
  const readers = new Readers()
  const unsubscribe = village.subscribe(({ request }) => request && readers.wake(request))
  yield* Effect.addFinalizer(() => Effect.sync(unsubscribe))
  const daemon: Daemon = {
    village: { ...village, store: forOnlookers(village.store) },
    intake,
    checkJournal: reporting(checkHealth(village.store), warn),
    readers,
    liveText: new LiveText(readers),
    metrics: yield* watchMetrics(village),
  }
  village.cluster?.overhear(() => daemon.liveText.requester())
  const app = yield* makeApp(daemon, token, options)
  const scheduler = yield* openScheduler(village, warn)

  // What is set up after the drain stops before it, and the server goes on answering until it is over.
  const url = yield* listen(app, options)
  const scheduledWork = Effect.timeoutOption(scheduler.idle, graceSecs * 1000)
  yield* Effect.addFinalizer(() => Effect.all([intake.drain(graceSecs), scheduledWork], { concurrency: 2 }))
  yield* keepDoing(village.resume(requester), LOOK_MS, (why) => warn(`cannot look for unfinished requests: ${why}`))
  yield* keepDoing(scheduler.tick, TICK_MS, (why) => warn(`cannot run the schedules: ${why}`))
  if (village.store.file) yield* keepDoing(village.store.file.ensureInPlace, LOOK_MS, warn)
  // Reading the workspace is what reports a broken edit, which should not wait for the next request.
  yield* Effect.forkScoped(Effect.repeat(village.source.current, Schedule.spaced(LOOK_MS)))
  return { url, token }
})
