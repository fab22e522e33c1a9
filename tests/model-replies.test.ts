// What a turn makes of the replies that real servers send.
import { expect, test } from "vitest"
import { chunk, completion, eventsText, hostedModel } from "./support/chat-host.ts"
import { callTool, passOn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const asking = (script, spec = {}) =>
  makeVillage({ servants: { luna: { script, connectedAgents: ["ix"] }, ix: {} }, ...spec })
const ask = ["ask_ix", { message: "Help" }]

test.each(["", '{"message":"Hel', "message=Help"])(
  "the arguments %j get an error, and valid JSON is resent",
  async (written) => {
    const village = await asking(passOn("ask_ix", written))
    const { json } = await village.cli("run", "--json", "Hi")
    expect(json).toMatchObject({ status: "answered", answer: expect.stringMatching(/^Error/) })
    expect(village.chatsOf("luna")[1].body.messages.at(-2).tool_calls[0].function.arguments).toBe("{}")
    expect(village.chatsOf("ix")).toEqual([])
  },
)

test("calls are run though finish_reason is stop, and every one gets a result", async () => {
  const village = await asking(({ results }) => results[0] ?? { calls: [ask, ["no such tool", {}]], finish: "stop" })
  expect((await village.cli("run", "Hi")).stdout).toContain("ix answers")
  const [{ tool_calls }, ...results] = village.chatsOf("luna")[1].body.messages.slice(-3)
  expect(results.map((result) => result.tool_call_id)).toEqual(tool_calls.map(({ id }) => id))
})

test("a third identical call is refused, however its JSON is spaced", async () => {
  const village = await asking(
    ({ results }) => results[2] ?? callTool("blackboard", JSON.stringify({ op: "list" }, null, results.length)),
  )
  expect((await village.cli("run", "Hi")).stdout).toContain("Refused")
  expect(village.chats.at(-1).results.slice(0, 2)).toEqual(["The blackboard is empty.", "The blackboard is empty."])
})

test("reasoning goes back within its turn, and not in the next", async () => {
  const tool_calls = [{ id: "a", function: { name: "ask_ix", arguments: '{"message":"Help"}' } }]
  const village = await asking(
    ({ results }) => results[0] ?? respond(200, completion({ reasoning_content: "Hmm.", tool_calls })),
  )
  await village.cli("run", "--conversation", "c", "One")
  await village.cli("run", "--conversation", "c", "Two")
  const carried = village.chatsOf("luna").map(({ body }) => JSON.stringify(body).includes('"reasoning_content":"Hmm."'))
  expect(carried).toEqual([false, true, false, true])
})

test("a call that was cut off is not run, though its arguments are whole", async () => {
  const village = await asking(({ results }) => results[0] ?? { calls: [ask], finish: "length" })
  expect((await village.cli("run", "Hi")).stdout).toContain("cut off")
  expect(village.chatsOf("ix")).toEqual([])
})

test("an answer that was cut off is given, and said to be so", async () => {
  const village = await asking(() => ({ text: "The answer is", finish: "length" }))
  const { json } = await village.cli("run", "--json", "Hi")
  expect(json).toMatchObject({ status: "answered", answer: "The answer is", truncated: true })
})

test("a reply that was cut off before any text is not retried", async () => {
  const village = await asking(() => ({ finish: "length" }))
  const { json } = await village.cli("run", "--json", "Hi")
  expect(json).toMatchObject({ status: "failed", error: expect.stringContaining("maxOutputTokens") })
  expect(village.chats).toHaveLength(1)
})

test("an empty reply is asked for again, and never resent", async () => {
  const village = await asking(() => (village.chats.length === 1 ? "" : "Hello"))
  expect((await village.cli("run", "Hi")).stdout).toBe("Hello\n")
  expect(village.chats[1].body.messages).toEqual(village.chats[0].body.messages)
})

test("missing usage is estimated", async () => {
  const village = await asking(() => respond(200, completion({ content: "word ".repeat(400) })))
  const { usage } = (await village.cli("run", "--json", "Hi")).json
  expect(usage.inputTokens).toBeGreaterThan(50)
  expect(usage.outputTokens).toBeGreaterThanOrEqual(400)
})

test("a stream that breaks after its text was printed fails, and is not retried", async () => {
  const village = await asking(() => (response) => response.end(eventsText([chunk({ content: "The answer is" })])))
  const outcome = await village.cli("run", "--stream", "Hi")
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining("stopped in the middle") })
  expect(village.chats).toHaveLength(1)
})

test("tool results that outgrow contextLength are shortened, oldest first, with a mark", async () => {
  const page = "lorem ipsum ".repeat(400)
  const script = ({ results }) =>
    results.length < 3 ? callTool("ask_ix", { message: `Page ${results.length}` }) : "Done"
  const village = await makeVillage({
    servants: { luna: { script, connectedAgents: ["ix"] }, ix: { script: () => page } },
    model: { contextLength: 5000, maxOutputTokens: 500 },
  })
  expect((await village.cli("run", "Read it all")).stdout).toBe("Done\n")
  const { results, body } = village.chatsOf("luna").at(-1)
  expect(results[0]).toContain("cut to fit")
  expect(results[2]).toContain(page.trim())
  expect(JSON.stringify(body.messages).length / 4).toBeLessThan(4500)
})

test("a message that cannot fit contextLength is refused unsent", async () => {
  const village = await asking(undefined, { model: { contextLength: 2000 } })
  const outcome = await village.cli("run", "word ".repeat(4000))
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining("contextLength") })
  expect(village.chats).toEqual([])
})

test("firstTool is kept on a server that overlooks tool_choice", async () => {
  const script = ({ body, results }) => (body.response_format ? '{"message":"Help"}' : (results[0] ?? "I know best."))
  const village = await makeVillage({
    servants: { luna: { script, connectedAgents: ["ix"], firstTool: "ask_ix" }, ix: {} },
  })
  expect((await village.cli("run", "--stream", "Hi")).stdout).toBe("ix answers\n")
})

test.each([
  ["anthropic", { content: [{ type: "text", text: "Hello" }], stop_reason: "end_turn" }],
  ["open_ai_responses", { output: [{ type: "message", content: [{ type: "output_text", text: "Hello" }] }] }],
  ["gemini", completion({ content: "Hello" })],
])("the built command speaks to a %s host", async (provider, reply) => {
  const { server, requests } = await hostedModel(() => respond(200, reply))
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`
  const village = await makeVillage({ model: { provider, baseUrl, apiKeyEnv: "MY_KEY" }, env: { MY_KEY: "mine" } })
  expect(await village.cli("run", "Hi")).toMatchObject({ code: 0, stdout: "Hello\n", stderr: "" })
  expect(JSON.stringify(requests[0].headers)).toContain("mine")
})

test("when a fallback fails too, the person is told what both hosts said", async () => {
  const refusing = (status, message) => ({ script: () => respond(status, { error: { message } }) })
  const village = await makeVillage({
    servants: { luna: refusing(400, "You have reached your API usage limits."), ix: refusing(404, "No such model.") },
  })
  const world = JSON.parse(village.read("world.json"))
  world.modelTemplates[0].fallbacks = ["ix"]
  village.write("world.json", world)
  const { json } = await village.cli("run", "--json", "Hi")
  expect(json.error).toMatch(/`luna`.*"You have reached your API usage limits." .* Then model `ix`.*"No such model."/)
})
