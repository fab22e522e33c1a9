import * as Effect from "effect/Effect"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { completion, hostedModel, lookup } from "../../../../tests/support/chat-host.ts"
import { respond } from "../../../../tests/support/replies.ts"
import { negotiatingModel, Refusal } from "./negotiate.ts"

const say = (content, finish) =>
  respond(200, completion({ content }, finish, { prompt_tokens: 9, completion_tokens: 2 }))
const refuse = (message) => respond(400, { error: { message } })
const calling = respond(200, completion({ tool_calls: [{ id: "a", function: { name: "lookup", arguments: "{}" } }] }))

describe("what a host accepts", () => {
  test.each(["o3-mini", "gpt-5.1"])("%s is sent neither max_tokens nor a temperature", async (model) => {
    const host = await hostedModel(() => say("Hi"), { model, temperature: 0.2 })
    await host.complete({ maxOutputTokens: 300 })
    expect(host.bodies).toEqual([{ model, max_completion_tokens: 300, messages: expect.anything() }])
  })

  test("under any other name, such a model refuses each of them once", async () => {
    const host = await hostedModel(
      (body) => {
        if (body.max_tokens) return refuse("Unsupported parameter: 'max_tokens' is not supported with this model.")
        if (body.temperature) return refuse("Unsupported value: 'temperature' does not support 0.2 with this model.")
        return body.stream_options ? respond(422, { detail: [{ loc: ["body", "stream_options"] }] }) : say("Hi")
      },
      { temperature: 0.2 },
    )
    await host.stream({ maxOutputTokens: 300 })
    await host.stream({ maxOutputTokens: 300 })
    expect(host.bodies).toHaveLength(5)
    expect(host.bodies[4].max_completion_tokens).toBe(300)
  })

  test("a concession that did not help is not remembered", async () => {
    const host = await hostedModel(() => refuse("'temperature' is not supported"), { temperature: 0.2 })
    expect((await host.failure()).reason).toBe("rejected")
    await host.failure()
    expect(host.bodies.map((body) => body.temperature)).toEqual([0.2, undefined, 0.2, undefined])
  })

  test("Gemini gets no $schema or additionalProperties, but keeps a parameter of that name", async () => {
    const closed = (properties) => ({ type: "object", properties, additionalProperties: false })
    const parameters = { $schema: "x", ...closed({ additionalProperties: { anyOf: [{ items: closed({}) }] } }) }
    const host = await hostedModel(() => say("Hi"), { provider: "gemini" }, "/v1beta/openai")
    await host.complete({ tools: [{ ...lookup, parameters }] })
    expect(host.requests[0].url).toBe("/v1beta/openai/chat/completions")
    expect(host.bodies[0].tools[0].function.parameters).toEqual({
      type: "object",
      properties: { additionalProperties: { anyOf: [{ items: { type: "object", properties: {} } }] } },
    })
  })

  test("Gemini can take over a turn whose calls another model made", async () => {
    const host = await hostedModel(
      ({ messages }) =>
        messages[0].tool_calls[0].extra_content ? say("Sunny") : refuse("Function call is missing a thought_signature"),
      { provider: "gemini" },
    )
    const messages = [{ role: "assistant", text: "", calls: [{ id: "a", name: "lookup", arguments: "{}" }] }]
    expect((await host.complete({ messages })).message.text).toBe("Sunny")
  })
})

describe("a forced call", () => {
  const forced = { tools: [{ ...lookup, name: "other" }, lookup], toolChoice: { name: "lookup" } }

  test("names the tool and leaves the tool list as it is", async () => {
    const host = await hostedModel(() => calling)
    await host.complete(forced)
    expect(host.bodies).toMatchObject([
      { tools: [{}, {}], tool_choice: { type: "function", function: { name: "lookup" } } },
    ])
  })

  test("requires the only tool, where naming it is refused", async () => {
    const host = await hostedModel((body) =>
      body.tool_choice === "required" ? calling : refuse("Invalid tool_choice"),
    )
    expect((await host.complete(forced)).message.calls).toHaveLength(1)
    expect(host.bodies[1].tools).toEqual([{ type: "function", function: lookup }])
  })

  test("is asked for in the prompt, where nothing can be forced", async () => {
    const host = await hostedModel((body) => {
      if (body.tool_choice) return refuse("Thinking mode does not support this tool_choice")
      return body.response_format ? refuse("This response_format type is unavailable") : calling
    })
    expect((await host.complete(forced)).message.calls).toHaveLength(1)
    expect(host.bodies.at(-1).messages).toEqual([{ role: "user", content: "Hello\n\nCall `lookup` now." }])
  })

  test("is made from a schema-bound reply on the next attempt, where tool_choice is overlooked", async () => {
    const host = await hostedModel((body) => say(body.response_format ? '{"city":"Oslo"}\n' : "It is sunny."))
    expect((await host.complete(forced)).message.calls).toEqual([])

    const { message } = await host.stream(forced)
    expect(message).toMatchObject({ text: "", calls: [{ name: "lookup", arguments: '{"city":"Oslo"}' }] })
    expect(host.bodies[1].response_format.json_schema.schema).toEqual(lookup.parameters)
    expect(host.pieces).toEqual([])
  })

  test("is not made up from a reply that is no JSON object", async () => {
    const host = await hostedModel(() => say("I'd rather not."))
    for (let attempt = 0; attempt < 4; attempt++) expect((await host.complete(forced)).message.calls).toEqual([])
  })
})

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
