import { once } from "node:events"
import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"
import { completion, hostedModel, KEY, lookup, sendEvents } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"

describe.each(["open_ai_compat", "open_ai_responses", "anthropic"])("%s", (provider) => {
  const failureOf = async (answer) => {
    const host = await hostedModel(() => answer, { provider })
    const error = await host.failure()
    expect(host.bodies).toHaveLength(1)
    expect(inspect(error, { depth: null })).not.toContain(KEY)
    return error
  }

  test.each([
    [401, "", "unauthorized", false, "MAIN_KEY"],
    [400, "API_KEY_INVALID", "unauthorized", false, "MAIN_KEY"],
    [402, "", "quota", false, "credit"],
    [429, "insufficient_quota", "quota", false, "credit"],
    [400, "Your credit balance is too low", "quota", false, "credit"],
    [400, "You have reached your specified API usage limits.", "quota", false, "Raise the limit"],
    [429, "enforced_spend_limit_reached", "quota", false, "Raise the limit"],
    [429, "project_spend_limit_exceeded insufficient_quota", "quota", false, "Raise the limit"],
    [429, "Your project has exceeded its monthly spending cap.", "quota", false, "Raise the limit"],
    [403, "Key limit exceeded (total limit).", "quota", false, "Raise the limit"],
    [400, "Budget has been exceeded! Current cost: 5.1", "quota", false, "Raise the limit"],
    [404, "The model `gpt-9.1` does not exist", "rejected", false, "Check its `model`, and"],
    [404, "model: claude-9", "rejected", false, "Check its `model`, and"],
    [404, "model 'qwen9' not found", "rejected", false, "Check its `model`, and"],
    [400, "Model Not Exist", "rejected", false, "Check its `model`, and"],
    [400, "acme/big is not a valid model ID", "rejected", false, "Check its `model`, and"],
    [403, "Project has no access: model_not_found", "rejected", false, "Check its `model`, and"],
    [400, "Invalid 'tools': array too long. Expected maximum length 128", "rejected", false, "Name fewer"],
    [400, "'tools' : maximum number of items is 128", "rejected", false, "Name fewer"],
    [400, "At most 512 function declarations can be specified.", "rejected", false, "Name fewer"],
    [400, "Invalid schema for function 'find': array schema missing items", "rejected", false, "Mend the tool"],
    [400, "tools[0].function_declarations[3].parameters: missing field", "rejected", false, "Mend the tool"],
    [400, "The prompt triggered the content management policy.", "rejected", false, "Reword"],
    [403, "Country, region, or territory not supported", "unauthorized", false, "is allowed to do"],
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
  ])(
    "HTTP %i %j is one free attempt, named %s, and quoted without the key",
    async (status, said, reason, retryable, advice) => {
      const error = await failureOf(respond(status, { error: { message: `${said} echoed ${KEY}` } }))
      expect(error).toMatchObject({ reason, retryable, billed: false, message: expect.stringContaining(advice) })
      expect(error.message).toContain(`(HTTP ${status}): "${`${said} echoed [key]`.trim()}"`)
    },
  )

  test("a refusal of a tool's schema names the tool", async () => {
    const said = "tools.1.custom.input_schema: JSON schema is invalid"
    const host = await hostedModel(() => respond(400, { error: { message: said } }), { provider })
    const { message } = await host.failure({ tools: [{ ...lookup, name: "other" }, lookup] })
    expect(message).toContain(`refused the schema of the tool \`lookup\` (HTTP 400): "${said}" Mend the tool`)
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
    expect(error.message).toContain('"echoed [key]"')
  })

  test.each([
    [{ type: "invalid_request_error", message: "Output blocked by content filtering policy" }, "rejected", "Reword"],
    [{ code: "invalid_prompt", message: "Your prompt was flagged" }, "rejected", "Reword"],
    [{ code: "model_not_found", message: "No access" }, "rejected", "Check its `model`"],
    [{ type: "authentication_error", message: "Expired" }, "unauthorized", "MAIN_KEY"],
    [{ type: "invalid_request_error", code: "rate_limit_exceeded", message: "Slow down" }, "rate_limited", "later"],
    [{ type: "overloaded_error", message: "Overloaded" }, "server_error", "later"],
  ])("the error %j in a stream is %s, and is retried only if waiting can mend it", async (error, reason, advice) => {
    const host = await hostedModel(() => sendEvents({ type: "error", error }), { provider })
    expect(await host.failure({ onText() {} })).toMatchObject({
      reason,
      retryable: advice === "later",
      message: expect.stringContaining(advice),
    })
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
    const host = await hostedModel(
      () => (response) => {
        begin(response)
        return arrived.resolve(response)
      },
      { provider },
    )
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

test("a tool call that the host could not read is paid for, and asked for again", async () => {
  const error = { message: "Failed to call a function.", code: "tool_use_failed" }
  const host = await hostedModel(() => respond(400, { error }))
  expect(await host.failure()).toMatchObject({ reason: "bad_response", retryable: true, billed: true })
})

test("Gemini's content filter is known by its longer name", async () => {
  const host = await hostedModel(() => respond(200, completion({ content: "So" }, "content_filter: SAFETY")))
  expect((await host.failure()).message).toContain("content policy")
})

test("a message that the host echoes back is not taken for the host's own words", async () => {
  const detail = [{ loc: ["body", "messages"], msg: "Field required", input: "What is my spending limit?" }]
  const host = await hostedModel(() => respond(422, { detail }))
  const { reason, message } = await host.failure()
  expect([reason, message]).toEqual(["rejected", expect.stringContaining('"body.messages: Field required"')])
})
