import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import type * as Scope from "effect/Scope"

/** Does a chore every `ms` while the scope is open. Unlike a sleeping fiber, it does not keep the process alive. */
export const inBackground = Effect.fnUntraced(function* (
  ms: number,
  chore: Effect.Effect<void>,
): Effect.fn.Return<void, never, Scope.Scope> {
  const run = yield* FiberHandle.makeRuntime<never>()
  const timer = setInterval(() => run(chore, { onlyIfMissing: true }), ms).unref()
  yield* Effect.addFinalizer(() => Effect.sync(() => clearInterval(timer)))
})
