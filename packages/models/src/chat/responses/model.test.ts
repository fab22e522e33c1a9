import { expect, test } from "vitest"
import { hostedModel, lookup, sendEvents } from "../../../../../tests/support/chat-host.ts"
import { respond } from "../../../../../tests/support/replies.ts"

const openAi = (answer, settings) => hostedModel(answer, { provider: "open_ai_responses", ...settings })
const usage = { input_tokens: 1000, input_tokens_details: { cached_tokens: 900 }, output_tokens: 40 }
const response = (output, rest) => ({ object: "response", status: "completed", error: null, output, usage, ...rest })
const said = (text) => ({ type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] })
const delta = (piece) => ({ type: "response.output_text.delta", delta: piece })
const hello = () => respond(200, response([said("Hello")]))
const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "b3BhcXVl" }
const call = { type: "function_call", call_id: "a", name: "lookup", arguments: '{"city":"Oslo"}' }
const user = { role: "user", text: "Hi" }

test("the host is told to store nothing", async () => {
  const host = await openAi(() => respond(200, response([call])), { model: "gpt-5", effort: "low", temperature: 0.2 })
  const messages = [{ role: "system", text: "Be brief." }, user]
  await host.complete({ messages, tools: [lookup], toolChoice: { name: "lookup" }, maxOutputTokens: 300 })
  expect(host.requests[0].url).toBe("/v1/responses")
  expect(host.bodies[0]).toEqual({
    model: "gpt-5",
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: { effort: "low" },
    max_output_tokens: 300,
    tools: [{ type: "function", ...lookup, strict: false }],
    tool_choice: { type: "function", name: "lookup" },
    input: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hi" },
    ],
  })
})

test.each(["complete", "stream"])("reasoning items go back unchanged, unless they are only ids (%s)", async (how) => {
  const whole = response([reasoning, said("One moment."), call, { type: "reasoning", id: "rs_2", summary: [] }])
  const host = await openAi(({ stream }) =>
    stream
      ? sendEvents(delta("One "), delta("moment."), { type: "response.completed", response: whole })
      : respond(200, whole),
  )
  const reply = await host[how]()
  expect(reply.usage).toEqual({ inputTokens: 1000, cachedTokens: 900, outputTokens: 40 })
  expect(host.pieces).toEqual(how === "stream" ? ["One ", "moment."] : [])

  const result = { role: "tool", callId: "a", text: "Sunny", ok: true }
  await host.complete({ messages: [user, JSON.parse(JSON.stringify(reply.message)), result] })
  expect(host.bodies[1].input.slice(1)).toEqual([
    reasoning,
    { role: "assistant", content: "One moment." },
    call,
    { type: "function_call_output", call_id: "a", output: "Sunny" },
  ])
})

const phased = (text, phase) => ({ ...said(text), phase })

/** Answers with these items, streaming each as OpenAI does if it is asked to. */
const answering =
  (...output) =>
  ({ stream }) => {
    if (!stream) return respond(200, response(output))
    const events = output.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, content: [] } },
      ...(item.content ?? []).map(({ text }) => ({ ...delta(text), output_index })),
      { type: "response.output_item.done", output_index, item },
    ])
    return sendEvents(...events, { type: "response.completed", response: response(output) })
  }

test.each([
  ["commentary is left out", [phased("Checking.", "commentary"), phased("42", "final_answer")], "42"],
  ["commentary ahead of a call is no text", [phased("Checking.", "commentary"), call], ""],
  ["commentary with nothing after it is the reply", [phased("It is 42.", "commentary")], "It is 42."],
  ["reasoning in tags is left out", [said("<think>Five?</think>\n\nFour.")], "Four."],
  ["two messages are two paragraphs", [said("One."), said("Two.")], "One.\n\nTwo."],
])("%s, streamed or not", async (_, output, text) => {
  const host = await openAi(answering(...output))
  const replies = [await host.complete(), await host.stream()]
  expect([...replies.map(({ message }) => message.text), host.pieces.join("")]).toEqual([text, text, text])
})

test("each message goes back with its phase, and an earlier turn's as a final answer", async () => {
  const host = await openAi(answering(reasoning, phased("Checking.", "commentary"), call))
  const stored = JSON.parse(JSON.stringify((await host.stream()).message))
  await host.complete({ messages: [user, { role: "assistant", text: "Hello", calls: [] }, user, stored] })
  expect(host.bodies[1].input.slice(1)).toEqual([
    { role: "assistant", content: "Hello", phase: "final_answer" },
    { role: "user", content: "Hi" },
    reasoning,
    { role: "assistant", content: "Checking.", phase: "commentary" },
    call,
  ])
})

test("a server that knows no phase is sent none", async () => {
  const refusal = respond(400, { error: { message: "Unknown parameter: 'input[1].phase'." } })
  const host = await openAi(({ input }) => (input[1].phase ? refusal : hello()))
  const reply = await host.complete({ messages: [user, { role: "assistant", text: "Hello", calls: [] }, user] })
  expect(reply.message.text).toBe("Hello")
})

test("items that the last event leaves out are taken from the stream", async () => {
  const done = { type: "response.output_item.done", output_index: 0, item: call }
  const host = await openAi(() => sendEvents(done, { type: "response.completed", response: response([]) }))
  expect((await host.stream()).message.calls).toEqual([{ id: "a", name: "lookup", arguments: call.arguments }])
})

test("a model that does not reason is not asked for its reasoning twice", async () => {
  const refusal = respond(400, { error: { message: "Encrypted content is not supported with this model." } })
  const host = await openAi(({ include }) => (include ? refusal : hello()))
  await host.complete()
  await host.complete()
  expect(host.bodies).toHaveLength(3)
})

test("an incomplete response is cut off", async () => {
  const incomplete = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }
  const host = await openAi(() => respond(200, response([said("So")], incomplete)))
  expect(await host.complete()).toMatchObject({ cutOff: true, message: { text: "So" } })
})

test.each([
  ["an error event", [{ type: "error", code: "server_error", message: "Sorry" }], "server_error"],
  ["no ending", [], "bad_response"],
  [
    "a failed response",
    [{ type: "response.failed", response: response([], { status: "failed", error: { code: "insufficient_quota" } }) }],
    "quota",
  ],
])("a stream with %s is a failure", async (_, rest, reason) => {
  const host = await openAi(() => sendEvents(delta("So"), ...rest))
  expect((await host.failure({ onText() {} })).reason).toBe(reason)
})
