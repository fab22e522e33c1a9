import { setImmediate as tick } from "node:timers/promises"
import { describe, expect, test } from "vitest"
import {
  chunk,
  completion,
  eventsText,
  hostedModel,
  KEY,
  lookup,
  sendEvents,
} from "../../../../../tests/support/chat-host.ts"
import { respond } from "../../../../../tests/support/replies.ts"

const hello = () => respond(200, completion({ content: "Hello" }))
const user = { role: "user", text: "Hi" }
const result = (callId) => ({ role: "tool", callId, text: "Sunny", ok: true })
const wireCall = (id, args = '{"city":"Oslo"}') => ({ id, function: { name: "lookup", arguments: args } })

describe("requests", () => {
  test("nothing that is unset is sent, and no stream is asked for unless text is wanted", async () => {
    const host = await hostedModel(hello)
    await host.complete({ toolChoice: "none" })
    expect(host.bodies).toEqual([{ model: "some-model", messages: [{ role: "user", content: "Hello" }] }])
    expect(host.requests[0]).toMatchObject({ url: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } })
  })

  test("settings that are set are sent, a temperature of zero too", async () => {
    const host = await hostedModel(hello, { temperature: 0, effort: "low" })
    await host.stream({ maxOutputTokens: 300, tools: [lookup], toolChoice: "none" })
    expect(host.bodies[0]).toMatchObject({
      temperature: 0,
      reasoning_effort: "low",
      max_tokens: 300,
      tools: [{ type: "function", function: lookup }],
      tool_choice: "none",
      stream: true,
      stream_options: { include_usage: true },
    })
  })

  test("a base URL keeps its query", async () => {
    const host = await hostedModel(hello, {}, "/openai?api-version=1")
    await host.complete()
    expect(host.requests[0].url).toBe("/openai/chat/completions?api-version=1")
  })

  test("a message and a tool list are encoded once, however often they are sent", async () => {
    let reads = 0
    const counted = (value) => ({
      get: () => {
        reads++
        return value
      },
      enumerable: true,
    })
    const message = Object.defineProperty({ role: "user" }, "text", counted("Hi"))
    const tools = [Object.defineProperty({ ...lookup }, "description", counted("Looks up"))]
    const host = await hostedModel(hello)
    for (let round = 0; round < 3; round++) await host.complete({ messages: [message], tools })
    expect(reads).toBe(2)
    expect(host.bodies[2]).toEqual(host.bodies[0])
  })

  test.each(["", '{"city":"Os', "city=Oslo", "[1]", "null"])("the arguments %j are resent as {}", async (written) => {
    const host = await hostedModel(() => respond(200, completion({ tool_calls: [wireCall("a", written)] })))
    const { message } = await host.complete()
    expect(message.calls[0].arguments).toBe(written)
    await host.complete({ messages: [user, message, result("a")] })
    expect(host.bodies[1].messages.slice(1)).toEqual([
      { role: "assistant", content: null, tool_calls: [{ ...wireCall("a", "{}"), type: "function" }] },
      { role: "tool", tool_call_id: "a", content: "Sunny" },
    ])
  })

  test("a made-up tool name that hosts would refuse is not resent", async () => {
    const host = await hostedModel(hello)
    const calls = [{ id: "a", name: "multi_tool_use.parallel", arguments: "{}" }]
    await host.complete({ messages: [user, { role: "assistant", text: "", calls }, result("a")] })
    expect(host.bodies[0].messages[1].tool_calls[0].function.name).toBe("unknown")
  })

  test("an assistant message with no content and no calls is never sent", async () => {
    const host = await hostedModel(hello)
    await host.complete({ messages: [user, { role: "assistant", text: "", calls: [] }, user] })
    expect(host.bodies[0].messages.map(({ role }) => role)).toEqual(["user", "user"])
  })

  test.each(["complete", "stream"])("reasoning and signatures go back to their model alone (%s)", async (how) => {
    const extra_content = { google: { thought_signature: "c2ln" } }
    const tool_calls = [{ ...wireCall("a"), extra_content }, wireCall("b")]
    const reasoning = { reasoning_content: "Two cities.", reasoning_details: [{ data: "x" }] }
    const host = await hostedModel(({ stream }) =>
      stream
        ? sendEvents(
            chunk({ reasoning_content: "Two " }),
            chunk({ ...reasoning, reasoning_content: "cities.", tool_calls }, "tool_calls"),
          )
        : respond(200, completion({ ...reasoning, tool_calls })),
    )
    const stored = JSON.parse(JSON.stringify((await host[how]()).message))
    const messages = [user, stored, result("a"), result("b")]
    await host.complete({ messages })
    expect(host.pieces).toEqual([])
    expect(host.bodies[1].messages[1]).toEqual({
      role: "assistant",
      content: null,
      ...reasoning,
      tool_calls: tool_calls.map((call) => ({ ...call, type: "function" })),
    })

    const other = await hostedModel(hello, { id: "spare" })
    await other.complete({ messages })
    expect(JSON.stringify(other.bodies)).not.toMatch(/reasoning|signature/)
  })
})

describe("replies", () => {
  const replyTo = async (body) => (await hostedModel(() => respond(200, body))).complete()

  test("calls are kept though finish_reason is stop, each with an id of its own", async () => {
    const { message } = await replyTo(
      completion({ tool_calls: [wireCall("a"), wireCall("a", "{}"), wireCall(null)] }, "stop"),
    )
    expect(new Set(message.calls.map(({ id }) => id).filter(Boolean)).size).toBe(3)
  })

  test("content in parts, and arguments as an object, are read", async () => {
    const content = [{ type: "text", text: "One " }, { type: "thinking" }, { type: "text", text: "moment" }]
    const { message } = await replyTo(completion({ content, tool_calls: [wireCall("a", { city: "Oslo" })] }))
    expect(message).toMatchObject({ text: "One moment", calls: [{ arguments: '{"city":"Oslo"}' }] })
  })

  test("a reply that reached its cap is marked as cut off, even when it is empty", async () => {
    expect(await replyTo(completion({ content: null }, "length"))).toMatchObject({
      cutOff: true,
      message: { text: "" },
    })
  })

  test.each([
    { error: "NESTED" },
    completion({ tool_calls: [wireCall("a", "NESTED")] }),
    completion({ tool_calls: [{ ...wireCall("a"), extra_content: "NESTED" }] }),
  ])("JSON that is nested without end in %j is nonsense, not a stack overflow", async (body) => {
    const nested = JSON.stringify(body).replace('"NESTED"', "[".repeat(50_000) + "]".repeat(50_000))
    const host = await hostedModel(() => (response) => response.end(nested))
    expect((await host.failure()).reason).toBe("bad_response")
  })

  test("Mistral's and DeepSeek's own reasons to stop do not pass for a whole answer", async () => {
    expect((await replyTo(completion({ content: "So" }, "model_length"))).cutOff).toBe(true)
    const host = await hostedModel(() => respond(200, completion({ content: "So" }, "insufficient_system_resource")))
    expect(await host.failure()).toMatchObject({ reason: "bad_response", retryable: true })
  })

  test("a model's refusal is its text", async () => {
    expect((await replyTo(completion({ refusal: "I can't." }))).message.text).toBe("I can't.")
  })

  test.each([
    [{ prompt_tokens: 90, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 64 } }, [90, 64, 7]],
    [{ prompt_tokens: 90, completion_tokens: 7, prompt_cache_hit_tokens: 32 }, [90, 32, 7]],
    [{ prompt_tokens: 90, completion_tokens: 7, total_tokens: 397 }, [90, 0, 307]],
  ])("the usage %j is read", async (usage, [inputTokens, cachedTokens, outputTokens]) => {
    const reply = await replyTo(completion({ content: "Hi" }, "stop", usage))
    expect(reply.usage).toEqual({ inputTokens, cachedTokens, outputTokens })
  })

  test.each([undefined, {}, { prompt_tokens: 0, completion_tokens: 0 }, { prompt_tokens: -1, completion_tokens: -1 }])(
    "the usage %j counts as missing, not as zero",
    async (usage) => expect((await replyTo(completion({ content: "Hi" }, "stop", usage))).usage).toBeUndefined(),
  )
})

describe("streams", () => {
  const start = (id) => ({ id, function: { name: "lookup", arguments: '{"city":' } })
  const rest = (city) => ({ function: { arguments: `"${city}"}` } })
  const rome = (id) => wireCall(id, '{"city":"Rome"}')
  const at = (index) => (piece) => ({ index, ...piece })

  test.each(
    Object.entries({
      "interleaved by index": [at(0)(start("a")), at(1)(start("b")), at(0)(rest("Oslo")), at(1)(rest("Rome"))],
      "all at index 0": [start("a"), rest("Oslo"), start("b"), rest("Rome")].map(at(0)),
      "with no index": [start("a"), rest("Oslo"), start("b"), rest("Rome")],
      "with no id": [at(0)(start()), at(0)(rest("Oslo")), at(1)(start()), at(1)(rest("Rome"))],
      "with no index and no id": [start(), rest("Oslo"), start(), rest("Rome")],
      "under one id, each opened with no arguments": [wireCall("a", ""), wireCall("a"), wireCall("a", ""), rome("a")],
      "and then repeated": [wireCall("a"), wireCall("a"), rome("b"), wireCall("b", "")],
      "interleaved by id alone": [start("a"), start("b"), { id: "a", ...rest("Oslo") }, { id: "b", ...rest("Rome") }],
    }),
  )("calls streamed %s come out whole and separate", async (_, pieces) => {
    const chunks = pieces.map((piece) => chunk({ tool_calls: [piece] }))
    const host = await hostedModel(() => sendEvents(...chunks, chunk({}, "tool_calls"), "[DONE]"))
    const { calls } = (await host.stream()).message
    expect(calls.map((call) => call.name + call.arguments)).toEqual(['lookup{"city":"Oslo"}', 'lookup{"city":"Rome"}'])
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2)
  })

  test("comments, CRLF and characters split across packets are read", async () => {
    const usage = { prompt_tokens: 9, completion_tokens: 2 }
    const events = eventsText([chunk({ content: "こん" }), chunk({ content: "にちは🌸" }, "stop"), { usage }, "[DONE]"])
    const host = await hostedModel(() => async (response) => {
      for (const byte of Buffer.from(`: warming up\n\n${events}`.replaceAll("\n", "\r\n"))) {
        response.write(Buffer.of(byte))
        await tick()
      }
      response.end()
    })
    expect(await host.stream()).toMatchObject({ message: { text: "こんにちは🌸" }, usage: { outputTokens: 2 } })
    expect(host.pieces).toEqual(["こん", "にちは🌸"])
  })

  test("plain JSON in place of a stream is read, and its text passed on", async () => {
    const host = await hostedModel(hello)
    expect((await host.stream()).message.text).toBe("Hello")
    expect(host.pieces).toEqual(["Hello"])
  })

  test("a stream in place of plain JSON is read", async () => {
    const host = await hostedModel(() => sendEvents(chunk({ content: "Hel" }), chunk({ content: "lo" }), "[DONE]"))
    expect((await host.complete()).message.text).toBe("Hello")
  })

  test.each([
    ["ends", (response) => response.end()],
    ["breaks", (response) => response.destroy()],
  ])("a stream that %s early is a failure, not a short answer", async (_, stop) => {
    const host = await hostedModel(
      () => (response) => response.write(eventsText([chunk({ content: "The answer is" })]), () => stop(response)),
    )
    expect(await host.failure({ onText() {} })).toMatchObject({ reason: "bad_response", retryable: true, billed: true })
  })

  test.each([
    eventsText([{ error: { message: KEY } }, "[DONE]"]),
    eventsText([chunk({}, "error"), "[DONE]"]),
    `event: error\ndata: ${KEY}\n\ndata: [DONE]\n\n`,
    `error: {"message":"${KEY}"}\n\ndata: [DONE]\n\n`,
  ])("a stream that goes on with %j is a failure", async (ending) => {
    const host = await hostedModel(() => (response) => response.end(eventsText([chunk({ content: "So" })]) + ending))
    const error = await host.failure({ onText() {} })
    expect(error).toMatchObject({ reason: "server_error", retryable: true, billed: true })
    expect(error.message).not.toContain(KEY)
  })

  test("a reply that has all arrived is kept, though its connection then breaks", async () => {
    const events = eventsText([chunk({ content: "Hello" }, "stop")])
    const host = await hostedModel(() => (response) => response.write(events, () => response.destroy()))
    expect((await host.stream()).message.text).toBe("Hello")
  })

  test("streamed reasoning_details go back as whole blocks", async () => {
    const text = (fields, index = 0) => ({ type: "reasoning.text", format: "anthropic-claude-v1", index, ...fields })
    const summary = (piece) => ({ type: "reasoning.summary", summary: piece, index: 0 })
    const encrypted = (data) => ({ type: "reasoning.encrypted", data, index: 0 })
    const fragments = [
      [text({ text: "Oslo ", signature: "" }), text({ text: "first.", signature: null }), text({ signature: "c2ln" })],
      [text({ text: "Then Rome." }), text({ text: "Last." }, 1), summary("Two "), summary("cities.")],
      [encrypted("YQ"), encrypted("Yg")],
    ].flat()
    const chunks = fragments.map((fragment) => chunk({ reasoning_details: [fragment] }))
    const host = await hostedModel(() => sendEvents(...chunks, chunk({ tool_calls: [wireCall("a")] }, "tool_calls")))
    await host.stream({ messages: [user, (await host.stream()).message, result("a")] })
    expect(host.bodies[1].messages[1].reasoning_details).toEqual([
      text({ text: "Oslo first.", signature: "c2ln" }),
      text({ text: "Then Rome." }),
      text({ text: "Last." }, 1),
      summary("Two cities."),
      encrypted("YQ"),
      encrypted("Yg"),
    ])
  })

  test("a server that keeps a finished stream open is not waited for", async () => {
    const closed = Promise.withResolvers()
    const host = await hostedModel(() => (response) => {
      response.on("close", closed.resolve)
      response.write(eventsText([chunk({ content: "Hello" }, "stop"), "[DONE]"]))
    })
    expect((await host.stream()).message.text).toBe("Hello")
    await closed.promise
  })
})
