import { once } from "node:events"
import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"
import { completion, hostedModel, KEY } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"

describe.each(["open_ai_compat", "open_ai_responses", "anthropic"])("%s", (provider) => {
  const failureOf = async (answer) => {
    const host = await hostedModel(() => answer, { provider })
    const error = await host.failure()
    expect(host.bodies).toHaveLength(1)
    expect(inspect(error, { depth: null })).not.toMatch(new RegExp(`${KEY}|echoed`))
    return error
  }

  test.each([
    [401, "", "unauthorized", false, "MAIN_KEY"],
    [400, "API_KEY_INVALID", "unauthorized", false, "MAIN_KEY"],
    [402, "", "quota", false, "credit"],
    [429, "insufficient_quota", "quota", false, "credit"],
    [400, "Your credit balance is too low", "quota", false, "credit"],
    [429, "", "rate_limited", true, "`maxConcurrency`"],
    [400, "context_length_exceeded", "context_length", false, "`contextLength`"],
    [400, "prompt is too long: 210000 tokens", "context_length", false, "`contextLength`"],
    [500, "exceed_context_size_error", "context_length", false, "`contextLength`"],
    [404, "", "rejected", false, "`baseUrl`"],
    [308, "", "rejected", false, "redirect"],
    [400, "gemma3 does not support tools", "rejected", false, "`useTools`"],
    [400, "", "rejected", false, "HTTP 400"],
    [408, "", "timeout", true, "HTTP 408"],
    [529, "", "server_error", true, "HTTP 529"],
  ])("HTTP %i %j is one free attempt, named %s, and never quoted", async (status, said, reason, retryable, advice) => {
    const error = await failureOf(respond(status, { error: { message: `${said} echoed ${KEY}` } }))
    expect(error).toMatchObject({ reason, retryable, billed: false, message: expect.stringContaining(advice) })
  })

  test.each([
    [{ "retry-after": "7" }, {}, 7000],
    [{ "retry-after-ms": "150" }, {}, 150],
    [{}, { error: { details: [{ retryDelay: "34s" }] } }, 34_000],
  ])("the wait in %j %j is passed on", async (headers, body, ms) => {
    expect((await failureOf(respond(429, body, headers))).retryAfterMs).toBe(ms)
  })

  test("an error inside a 200 is a failure, named by its code", async () => {
    const error = await failureOf(respond(200, { error: { code: 429, message: `echoed ${KEY}` } }))
    expect(error).toMatchObject({ reason: "rate_limited", retryable: true })
  })

  test.each(["<html>echoed</html>", "", "{}", "null", '{"choices":[]}', '{"choices":7,"content":7,"output":7}'])(
    "a 200 with %j is a failure, not an empty answer",
    async (body) => {
      const error = await failureOf((response) =>
        response.writeHead(200, { "content-type": "application/json" }).end(body),
      )
      expect(error.reason).toBe("bad_response")
    },
  )

  test("a server that is down is named, with what to check", async () => {
    const host = await hostedModel(() => respond(200), { provider })
    await once(host.server.close(), "close")
    expect(await host.failure()).toMatchObject({
      reason: "unreachable",
      retryable: true,
      billed: false,
      message: expect.stringMatching(/^model `main` at http:\/\/127.0.0.1:\d+ could not be reached \(ECONNREFUSED\)/),
    })
  })

  test.each([
    ["before the reply", () => {}],
    ["during the reply", (response) => response.write(": thinking\n\n")],
  ])("interrupting an attempt %s hangs up", async (_, begin) => {
    const arrived = Promise.withResolvers()
    const host = await hostedModel(() => (response) => (begin(response), arrived.resolve(response)), { provider })
    const fiber = Effect.runFork(host.attempt({ onText() {} }))
    const closed = once(await arrived.promise, "close")
    fiber.interruptUnsafe()
    await expect(closed).resolves.toEqual([])
  })
})

test("a reply that a content filter stopped is a failure, and is paid for", async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 2 }
  const host = await hostedModel(() => respond(200, completion({ content: "So" }, "content_filter", usage)))
  expect(await host.failure()).toMatchObject({ retryable: false, billed: true, usage: { outputTokens: 2 } })
})
