import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type { Attendant } from "../requests/attendant.ts"
import type { Village } from "../requests/village.ts"
import { api } from "./api.ts"
import type { Daemon } from "./daemon.ts"
import { type AppOptions, makeApp } from "./http/app.ts"
import { type Address, listen } from "./http/listen.ts"
import { loadToken, type Token } from "./http/token.ts"
import { makeIntake } from "./intake.ts"
import { LiveText } from "./live-text.ts"
import { watchMetrics } from "./metrics.ts"

export interface DaemonOptions extends Address, AppOptions {
  /** How many requests may be unfinished at once. */
  readonly maxRequests: number
  /** How long running requests get to finish when it stops. */
  readonly graceSecs: number
}

/** How often it looks for requests that another daemon left when it died. */
const ADOPT_MS = 2000

/** Serves a village, which was opened with the origin `daemon`. Closing the scope stops it gracefully. */
export const startDaemon = Effect.fnUntraced(function* (
  village: Village["Service"],
  options: DaemonOptions,
): Effect.fn.Return<{ readonly url: string; readonly token: Token }, Invalid, Scope.Scope> {
  const { maxRequests, graceSecs, warn } = options
  const { dir } = yield* village.source.current
  const token = yield* loadToken(dir, village.source.env)
  const attendant: Attendant = { onWarning: warn }
  const intake = makeIntake(village, maxRequests, attendant)
  const daemon: Daemon = { village, intake, liveText: new LiveText(), metrics: yield* watchMetrics(village) }
  const app = yield* makeApp(daemon, api, token, options)

  // What is set up after the drain stops before it, and the server goes on answering until it is over.
  const url = yield* listen(app, options)
  yield* Effect.addFinalizer(() => intake.drain(graceSecs))
  yield* village.resume(attendant).pipe(
    Effect.catch(({ message }) => Effect.sync(() => warn(`cannot look for unfinished requests: ${message}`))),
    Effect.uninterruptible,
    Effect.repeat(Schedule.spaced(ADOPT_MS)),
    Effect.forkScoped({ startImmediately: true }),
  )
  return { url, token }
})
