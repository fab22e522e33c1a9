import { expect, it } from "@effect/vitest"
import { listUndelivered } from "@village/store/journal/notices"
import { openRuntime } from "@village/village/open/open"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { createServer } from "node:http"
import { SECRET } from "../../../../tests/support/hooks.ts"
import { listen } from "../../../../tests/support/loopback.ts"
import { makeVillage } from "../../../../tests/support/village.ts"
import { openNotifier } from "./notifier.ts"

const SECOND = 1000
const HOUR = 3600 * SECOND

/** A village with one notice, from the time 0, for a receiver that always answers so. With no status it hangs. */
const owing = Effect.fnUntraced(function* (status?: number, headers = {}) {
  const times: Array<number> = []
  const called = Promise.withResolvers<void>()
  const server = createServer((request, response) => {
    times.push(Number(request.headers["webhook-timestamp"]) * SECOND)
    called.resolve()
    if (status) response.writeHead(status, headers).end()
  })
  const notify = [{ url: `http://127.0.0.1:${yield* Effect.promise(() => listen(server))}`, secretEnv: "SIGNING" }]
  const { dir } = yield* Effect.promise(() =>
    makeVillage({ world: { notify }, files: { ".env": `SIGNING=${SECRET}` } }),
  )
  const village = yield* openRuntime(dir, { origin: "daemon" })
  yield* village.run({ message: "hello" })
  const warnings: Array<string> = []
  const { tick, idle } = yield* openNotifier(village, (warning) => warnings.push(warning))
  const pass = (...all: Array<number>) =>
    Effect.forEach(all, (time) => Effect.all([TestClock.setTime(time), tick, idle]))
  return { times, warnings, called, tick, idle, pass, undelivered: listUndelivered(village.store) }
})

it.effect("a notice is tried at growing intervals for a day, with one warning, and then given up", () =>
  Effect.gen(function* () {
    const { pass, times, warnings, undelivered } = yield* owing(500)
    yield* pass(...Array.from({ length: 8 }, (_, n) => n * SECOND))
    expect(times.slice(0, 3)).toEqual([0, SECOND, 3 * SECOND])
    expect(times).toHaveLength(4)
    const hours = Array.from({ length: 30 }, (_, n) => (n + 1) * HOUR)
    yield* pass(...hours)
    expect(times.slice(4)).toEqual(hours.slice(0, 24))
    expect(yield* undelivered).toMatchObject([{ count: 1, failure: "HTTP 500", isGivenUp: 1 }])
    expect(warnings).toHaveLength(1)
  }),
)

it.effect("a receiver gets the pause that it asks for", () =>
  Effect.gen(function* () {
    const { pass, times } = yield* owing(429, { "retry-after": "120" })
    yield* pass(0, 119 * SECOND, 120 * SECOND)
    expect(times).toEqual([0, 120 * SECOND])
  }),
)

it.effect("a notice that no daemon saw for days is still tried, and one that is answered 410 only once", () =>
  Effect.gen(function* () {
    const gone = yield* owing(410)
    const late = yield* owing(200)
    yield* gone.pass(0, HOUR)
    yield* late.pass(72 * HOUR)
    expect([gone.times, late.times, yield* late.undelivered]).toEqual([[0], [72 * HOUR], []])
  }),
)

it.effect("an attempt that gets no answer ends after fifteen seconds", () =>
  Effect.gen(function* () {
    const { tick, idle, called, undelivered } = yield* owing()
    yield* tick
    yield* Effect.promise(() => called.promise)
    yield* Effect.andThen(TestClock.adjust(15 * SECOND), idle)
    expect(yield* undelivered).toMatchObject([{ failure: "no answer in 15 s", isGivenUp: 0 }])
  }),
)
