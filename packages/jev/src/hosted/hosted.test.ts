import { expect, it, test } from "@effect/vitest"
import { HttpError } from "@village/core/http/http"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/testing/TestClock"
import { choiceOf, openDecisionModel, questionsOf, scale, yesOrNo } from "../../../../tests/support/decisions.ts"
import { startModelServer } from "../../../../tests/support/model-server.ts"
import { choice, noul, respond, score } from "../../../../tests/support/replies.ts"
import { hostedModel, typesafe } from "./hosted.ts"

const KEY = "marker-key-91"
const questions = questionsOf({ kind: choiceOf({ a: "One", constructor: "Two" }), urgent: yesOrNo, size: scale })
const answers = { size: score(0, 0.3, 0.7), urgent: noul(0.1), kind: choice({ constructor: 0.8, a: 0.2 }) }

async function ask(decide, provider = "typesafe", path = "") {
  const server = await startModelServer({}, decide)
  const model = await openDecisionModel({ provider, baseUrl: server.url + path, apiKey: Redacted.make(KEY) })
  return { decision: await model('a "quoted"\nmessage', { questions }), calls: server.decisions }
}

test.each([
  ["typesafe", "", "/v1/systemone", "jev-latest"],
  ["typesafe", "/v1", "/v1/systemone", "jev-latest"],
  ["typesafe", "/api/v1/systemone", "/api/v1/systemone", "jev-latest"],
  ["typesafe", "/jev/?team=7", "/jev/v1/systemone?team=7", "jev-latest"],
  ["cloudflare", "/accounts/7", "/accounts/7/ai/run", "typesafe/jev"],
])("%s gets one call with the message and every question", async (provider, base, url, model) => {
  const { decision, calls } = await ask(() => answers, provider, base)
  expect(calls).toMatchObject([{ url, model, headers: { authorization: `Bearer ${KEY}` } }])
  expect(calls[0].state).toEqual({ message: 'a "quoted"\nmessage' })
  expect(calls[0].questions).toEqual({
    kind: { type: "choice", instructions: "Which desk is `message` for?", criteria: { a: "One", constructor: "Two" } },
    urgent: { type: "noul", instructions: yesOrNo.ask, criteria: { true: "It cannot wait", false: "It can wait" } },
    size: { type: "score", instructions: scale.ask, criteria: scale.levels },
  })
  expect(decision).toMatchObject({
    decided: true,
    answers: [{ value: "constructor", margin: 0.6 }, { value: 0.1 }, { value: 3, mean: 2.7 }],
    inputTokens: 400,
  })
})

test.each([
  ["a refused key", "jev_error", "typesafe", respond(401, { echo: KEY })],
  ["no credit", "jev_error", "typesafe", respond(402, { echo: KEY })],
  ["a rejected question", "jev_error", "typesafe", respond(422, { echo: KEY })],
  ["a web page", "jev_error", "typesafe", (response) => response.end(`<html>${KEY}`)],
  ["no answers", "unanswered", "typesafe", {}],
  ["too many tokens", "too_large", "typesafe", respond(400, { detail: { error_type: "max_tokens_exceeded" } })],
  ["too many tokens", "too_large", "cloudflare", respond(400, { errors: [{ message: "x: max_tokens_exceeded" }] })],
  ["a null result", "jev_error", "cloudflare", respond(200, { success: true, result: null })],
  ["no success", "jev_error", "cloudflare", respond(200, { success: false, result: { result: { answers } } })],
])("%s is %s at %s, is not retried, and shows no key", async (_, reason, provider, reply) => {
  const { decision, calls } = await ask(() => reply, provider)
  expect(decision).toMatchObject({ decided: false, reason })
  expect(decision.detail).not.toContain(KEY)
  expect(calls).toHaveLength(1)
})

test.each([
  ["typesafe", respond(422, { detail: [{ loc: ["body", "model"], msg: `No access for ${KEY}` }] })],
  ["cloudflare", respond(200, { success: false, errors: [{ code: 7, message: `No access for ${KEY}` }] })],
])("a refusal at %s says what the host said, without the key", async (provider, reply) => {
  expect((await ask(() => reply, provider)).decision.detail).toMatch(/It said: ".*No access for \[key\]"$/)
})

test("an answer without usage is still an answer", async () => {
  expect((await ask(() => respond(200, { answers }))).decision).toMatchObject({ decided: true, inputTokens: 0 })
})

const ok = Effect.succeed({ status: 200, headers: {}, text: JSON.stringify({ answers }) })
const busy = (status, headers = {}) => Effect.succeed({ status, headers, text: "" })
const refused = Effect.fail(new HttpError({ code: "ECONNREFUSED", answered: false }))

/** Gives the decision, and the time of each attempt. */
const attempts = Effect.fnUntraced(function* (replies, more = {}, settings = { timeoutSecs: 20 }) {
  const times = []
  const post = () => Effect.flatMap(Clock.currentTimeMillis, (now) => replies[times.push(now) - 1])
  const model = hostedModel(typesafe, { baseUrl: "http://127.0.0.1", ...settings }, { post })
  const fiber = yield* Effect.forkChild(model.decide({ state: {}, questions, ...more }))
  yield* TestClock.adjust("3 minutes")
  return { ...(yield* Fiber.join(fiber)), times }
})

it.effect("with no timeoutSecs, a decision rides out two minutes of 503 and says that it waits", () =>
  Effect.gen(function* () {
    const down = Effect.flatMap(Clock.currentTimeMillis, (now) => (now < 120_000 ? busy(503) : ok))
    const warnings = []
    const onHeldUp = (warning) => warning && warnings.push(warning)
    expect((yield* attempts(Array(50).fill(down), { onHeldUp }, {})).decided).toBe(true)
    expect(warnings[0]).toBe("waiting to try again: the decision model at 127.0.0.1 is not answering")
  }),
)

it.effect("neither a service that was never reached nor a spending limit is waited for", () =>
  Effect.gen(function* () {
    const capped = Effect.succeed({ status: 429, headers: {}, text: '{"error":{"code":"insufficient_quota"}}' })
    expect(yield* attempts(Array(50).fill(refused), {}, {})).toMatchObject({
      reason: "jev_error",
      times: { length: 4 },
    })
    expect(yield* attempts([capped, ok], {}, {})).toMatchObject({ reason: "jev_error", times: { length: 1 } })
  }),
)

it.effect("with timeoutSecs, a busy or unreachable service is tried twice more, and no more", () =>
  Effect.gen(function* () {
    expect((yield* attempts([refused, busy(529), ok])).decided).toBe(true)
    expect((yield* attempts([busy(408), busy(500), busy(429), ok])).reason).toBe("jev_error")
  }),
)

it.effect("a retry waits as long as the service asks", () =>
  Effect.gen(function* () {
    const { times } = yield* attempts([busy(429, { "retry-after": "3" }), busy(503, { "retry-after-ms": "50" }), ok])
    expect(times).toEqual([0, 3000, 3050])
  }),
)

it.effect("one deadline covers every attempt", () =>
  Effect.gen(function* () {
    const slow = Effect.delay(busy(500), "12 seconds")
    expect((yield* attempts([slow, slow, ok])).reason).toBe("timeout")
    expect((yield* attempts([Effect.delay(ok, "2 seconds")], { timeoutMs: 1000 })).reason).toBe("timeout")
  }),
)

it.effect("a request that turns retries off makes one attempt", () =>
  Effect.gen(function* () {
    expect(yield* attempts([busy(500), ok], { retry: false })).toMatchObject({ reason: "jev_error", times: [0] })
  }),
)
