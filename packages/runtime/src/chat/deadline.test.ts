import * as Effect from "effect/Effect"
import { expect, onTestFinished, test, vi } from "vitest"
import { negotiatingModel, Refusal } from "./negotiate.ts"

test("a request that is sent again gets only what is left of requestTimeoutSecs", async () => {
  vi.useFakeTimers({ toFake: ["performance"] })
  onTestFinished(() => vi.useRealTimers())
  const endpoint = {
    id: "main",
    model: "m",
    provider: "open_ai_compat",
    baseUrl: "http://127.0.0.1/v1",
    requestTimeoutSecs: 2,
  }
  const allowed = []
  const model = negotiatingModel(endpoint, (_request, _terms, timeoutMs) => {
    vi.advanceTimersByTime(1800)
    return allowed.push(timeoutMs) === 1
      ? Effect.fail(new Refusal({ response: { status: 400, headers: {}, text: "temperature is not supported" } }))
      : Effect.succeed({})
  })
  await Effect.runPromise(model.complete({ messages: [], tools: [], toolChoice: "auto" }))
  expect(allowed).toEqual([2000, 200])
})
