import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { stage } from "../../../../tests/support/stage.ts"
import { openErasing } from "./erasing.ts"

/** A journal that takes `ms` to rewrite. `open` starts a daemon on it. */
const taking = Effect.fnUntraced(function* (ms: number) {
  const v = stage({ servants: { ix: {} } })
  const { store } = yield* v.open()
  const rewrites: Array<string> = []
  const finish = (effort: string) => Effect.map(TestClock.adjust(ms), () => void rewrites.push(effort))
  return { rewrites, open: openErasing({ dir: v.dir, store, finish }) }
})

it.effect("a small journal is rewritten for each deletion, and not when nothing was deleted", () =>
  Effect.gen(function* () {
    const { rewrites, open } = yield* taking(20)
    const { finish, tick } = yield* open
    yield* Effect.all([finish("thorough"), finish("quick"), finish("thorough"), tick])
    expect(rewrites).toEqual(["thorough", "thorough"])
  }),
)

it.effect("a burst of deletions rewrites a large journal once, and once more after a rest", () =>
  Effect.gen(function* () {
    const { rewrites, open } = yield* taking(3000)
    const { finish, tick } = yield* open
    yield* Effect.all(Array(20).fill(finish("thorough")), { concurrency: "unbounded" })
    yield* Effect.andThen(TestClock.adjust("3 minutes"), tick)
    expect(rewrites).toHaveLength(1)
    yield* Effect.andThen(TestClock.adjust("1 minute"), tick)
    expect(rewrites).toHaveLength(2)
  }),
)

it.effect("the next daemon makes a rewrite that was put off, and the one after it makes none", () =>
  Effect.gen(function* () {
    const { rewrites, open } = yield* taking(3000)
    const { finish } = yield* open
    yield* Effect.andThen(finish("thorough"), finish("thorough"))
    expect(rewrites).toHaveLength(1)
    yield* (yield* open).tick
    expect(rewrites).toHaveLength(2)
    yield* (yield* open).tick
    expect(rewrites).toHaveLength(2)
  }),
)
