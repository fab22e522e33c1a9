import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"

/** Returns once a line has been entered, and leaves that line to be read. */
const lineEntered = Effect.callback<void>((resume) => {
  const entered = (): void => resume(Effect.void)
  process.stdin.once("readable", entered)
  return Effect.sync(() => process.stdin.off("readable", entered))
})

/** Waits for a request, but does not keep the person waiting on its review: their next message is what drops that. */
export const untilNextLine = Effect.fnUntraced(function* (
  request: (onAnswer: () => void) => Effect.Effect<unknown>,
): Effect.fn.Return<void, never, Scope.Scope> {
  const answered = Latch.makeUnsafe()
  const running = yield* Effect.forkScoped(request(() => answered.openUnsafe()))
  yield* Effect.raceFirst(Fiber.join(running), Effect.andThen(answered.await, lineEntered))
})
