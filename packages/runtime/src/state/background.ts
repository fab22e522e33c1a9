// The two kinds of loop: a chore that is done for as long as a village is open, and a wait for what nobody announces.
import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"

/** How often a process looks for what another has done. */
export const POLL_MS = 100

/**
 * Does a chore every `ms` while the scope is open, never two at a time, and with `atOnce` also now. Unlike
 * `Effect.repeat`, whose fiber sleeps, it does not keep the process alive.
 */
export const inBackground = Effect.fnUntraced(function* (
  ms: number,
  chore: Effect.Effect<unknown>,
  { atOnce = false } = {},
): Effect.fn.Return<void, never, Scope.Scope> {
  const run = yield* FiberHandle.makeRuntime<never>()
  const timer = setInterval(() => run(chore, { onlyIfMissing: true }), ms).unref()
  yield* Effect.addFinalizer(() => Effect.sync(() => clearInterval(timer)))
  if (atOnce) run(chore)
})

/** Waits until `check` holds. To wait for a request, use `Events.until`, which is told when to look. */
export const pollUntil = <E>(check: Effect.Effect<boolean, E>): Effect.Effect<void, E> =>
  Effect.asVoid(Effect.repeat(check, { until: (holds) => holds, schedule: Schedule.spaced(POLL_MS) }))
