// Outages, and clocks that jump.
import { expect, it } from "@effect/vitest"
import { ChatError } from "@village/core/chat/chat-model"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { elapse, settle, stage } from "../../../../tests/support/stage.ts"

const refusal = (reason, more = {}) =>
  Effect.fail(new ChatError({ reason, message: reason, retryable: true, billed: false, ...more }))

/** Fails so from second `from` until second `to`. */
const down =
  (reason, to, from = 0) =>
  () =>
    Effect.flatMap(Clock.currentTimeMillis, (ms) =>
      ms >= from * 1000 && ms < to * 1000 ? refusal(reason) : Effect.succeed("ok"),
    )

/** Gives each request's result, and the second by which all had ended. */
const finish = Effect.fnUntraced(function* (village, messages = ["go"], requester = {}) {
  const accepted = yield* Effect.forEach(messages, (message) => village.submit({ message }, requester))
  for (yield* settle; village.running() > 0;) yield* elapse(1)
  const results = yield* Effect.all(accepted.map(({ result }) => result))
  return { ...results[0], results, secs: (yield* Clock.currentTimeMillis) / 1000 }
})

it.effect.each(["server_error", "rate_limited", "timeout"])(
  "a call rides out two minutes of %s, and says that it waits",
  (reason) =>
    Effect.gen(function* () {
      const v = stage({ servants: { luna: { script: down(reason, 120) } }, world: { askTimeoutSecs: 30 } })
      const warnings = []
      const ended = yield* finish(yield* v.open(), ["go"], { onWarning: (text) => warnings.push(text) })
      expect(ended).toMatchObject({ status: "answered", usage: { spend: 30 } })
      expect(v.named("model waiting")).toMatchObject([{ agent: "luna", model: "luna" }])
      expect(warnings[0]).toBe(`waiting to try again: ${reason}`)
    }),
)

it.effect("an outage that does not end fails the call within three minutes", () =>
  Effect.gen(function* () {
    const ended = yield* finish(yield* stage({ servants: { luna: { script: down("server_error", 999) } } }).open())
    expect(ended).toMatchObject({ status: "failed", error: expect.stringContaining("server_error") })
    expect(ended.secs).toBeLessThan(180)
  }),
)

it.effect("a hundred calls back off together, and all go on once one of them gets through", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { luna: { script: down("server_error", 60) } } })
    const { results, secs } = yield* finish(yield* v.open(), Array(100).fill("go"))
    expect(results.filter(({ status }) => status === "answered")).toHaveLength(100)
    expect(v.chats.length).toBeLessThan(250)
    expect(secs).toBeLessThan(80)
  }),
)

it.effect("a host that was never reached fails within seconds, and one that is restarting is waited for", () =>
  Effect.gen(function* () {
    const never = yield* finish(yield* stage({ servants: { luna: { script: down("unreachable", 999) } } }).open())
    expect([never.status, never.secs < 5]).toEqual(["failed", true])

    const village = yield* stage({ servants: { luna: { script: down("unreachable", 70, 10) } } }).open()
    yield* finish(village)
    yield* elapse(10)
    expect((yield* finish(village)).status).toBe("answered")
  }),
)

function withFallback(first, second) {
  const template = (id, more) => ({ id, baseUrl: "http://127.0.0.1:9", model: id, ...more })
  return stage({
    servants: { luna: { script: first }, spare: { script: second } },
    world: { modelTemplates: [template("luna", { fallbacks: ["spare"] }), template("spare")] },
  })
}

it.effect.each([
  ["is down", down("server_error", 999)],
  ["asks for a long wait", () => refusal("rate_limited", { retryAfterMs: 60_000 })],
])("a fallback is tried within seconds when the first model %s", ([, script]) =>
  Effect.gen(function* () {
    const ended = yield* finish(yield* withFallback(script).open())
    expect([ended.answer, ended.secs < 6]).toEqual(["spare answers", true])
  }),
)

it.effect("when a model and its fallback are both down, the first to come back answers", () =>
  Effect.gen(function* () {
    const v = withFallback(down("server_error", 60), down("server_error", 999))
    expect((yield* finish(yield* v.open())).answer).toBe("ok")
  }),
)

it.effect("cancelling a request ends its wait for a host", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { luna: { script: () => refusal("rate_limited", { retryAfterMs: 100_000 }) } } })
    const village = yield* v.open()
    const { request } = yield* village.submit({ message: "go" })
    yield* elapse(1)
    expect((yield* village.cancel(request)).status).toBe("cancelled")
    expect(v.chats).toHaveLength(1)
  }),
)

it.effect.each([3_600_000, -3_600_000])("a clock that jumps by %i ms changes no time limit and no duration", (jump) =>
  Effect.gen(function* () {
    const real = yield* Clock.Clock
    let offset = 1e10
    const clock = {
      sleep: (duration) => real.sleep(duration),
      monotonicTimeNanosUnsafe: () => real.monotonicTimeNanosUnsafe(),
      currentTimeMillisUnsafe: () => real.currentTimeMillisUnsafe() + offset,
    }
    const v = stage({ servants: { luna: { script: () => Effect.never } }, world: { askTimeoutSecs: 10 } })
    const village = yield* Effect.provideService(v.open(), Clock.Clock, Object.setPrototypeOf(clock, real))
    yield* village.submit({ message: "go" })
    yield* elapse(1)
    offset += jump
    yield* elapse(8)
    expect(village.running()).toBe(1)
    yield* elapse(1)
    expect(v.named("request end")).toMatchObject([{ status: "timeout", elapsed_ms: 10_000 }])
    expect(v.named("model")).toMatchObject([{ elapsed_ms: 10_000 }])
  }),
)

it.effect("by default a turn outlasts a host that stays silent for as long as it may, and uses its fallback", () =>
  Effect.gen(function* () {
    const v = withFallback(() => Effect.delay(refusal("timeout"), 600_000))
    const { result } = yield* (yield* v.open()).submit({ message: "go" })
    yield* elapse(601)
    yield* elapse(5)
    expect(yield* result).toMatchObject({ status: "answered", answer: "spare answers" })
  }),
)
