import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import { Conversation } from "./conversation.ts"

it.effect("a resumed request is not held up by a new one that waits, through another process, for it", () =>
  Effect.gen(function* () {
    const conversation = new Conversation("c")
    const resumedIsIn = Latch.makeUnsafe()
    const entered = []
    const arrive = (name, wait, isResumed) =>
      conversation
        .inOrder(
          Effect.map(wait, () => void entered.push(name)),
          isResumed,
        )
        .pipe(Effect.forkChild({ startImmediately: true }))

    yield* Fiber.joinAll([
      yield* arrive("new", resumedIsIn.await, false),
      yield* arrive("resumed", Effect.yieldNow, true),
      yield* arrive("resumed too", Effect.andThen(resumedIsIn.open, Effect.void), true),
      yield* arrive("newest", Effect.void, false),
    ])
    expect(entered).toEqual(["resumed", "resumed too", "new", "newest"])
  }),
)
