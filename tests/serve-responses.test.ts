// /v1/responses, called by the `openai` package and the AI SDK.
import { createOpenAI } from "@ai-sdk/openai"
import { generateText, type ModelMessage, Output, streamText } from "ai"
import OpenAI from "openai"
import { zodTextFormat } from "openai/helpers/zod"
import { expect, test } from "vitest"
import { z } from "zod"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve, type TestDaemon, TOKEN } from "./support/daemon.ts"
import { DESK, deskAnswers } from "./support/desk.ts"
import { echo, wordsOf } from "./support/echo.ts"
import { callTool, hang, passOn, respond, type Script } from "./support/replies.ts"
import { dataUrl, png } from "./support/sample-files.ts"
import { makeVillage, type VillageSpec } from "./support/village.ts"

const Town = z.object({ town: z.string() })

const clientOf = ({ url }: TestDaemon, apiKey = TOKEN) => new OpenAI({ baseURL: `${url}/v1`, apiKey }).responses

async function open(spec: VillageSpec = {}) {
  const village = await makeVillage({
    ...spec,
    servants: {
      luna: { script: echo },
      typed: { script: () => '{"town":"Lyon"}' },
      asker: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which town?" }) },
      stuck: { script: hang },
      ...spec.servants,
    },
  })
  const daemon = await serve(village)
  const responses = clientOf(daemon)
  return {
    village,
    daemon,
    responses,
    provider: createOpenAI({ baseURL: `${daemon.url}/v1`, apiKey: TOKEN }),
    say: (input: string, previous?: { id: string }, more: object = {}) =>
      responses.create({ model: "luna", input, previous_response_id: previous?.id, ...more }),
    /** All that the model was shown with the message that has these words. */
    shownWith: (words: string) =>
      JSON.stringify(village.chats.findLast((call) => wordsOf(call) === words)!.body.messages),
  }
}

test("a response has the answer, the usage and what was sent with it, and is retrieved as it was given", async () => {
  const { daemon, responses, say, shownWith } = await open()
  const sent = { instructions: "Be brief.", metadata: { ticket: "7" }, user: "ann" }
  const response = await say("hello", undefined, sent)
  expect(response).toMatchObject({ ...sent, object: "response", status: "completed", output_text: "Re: hello" })
  expect(response.usage).toMatchObject({ input_tokens: 7, output_tokens: 3, total_tokens: 10 })
  expect(shownWith("hello")).toContain("Be brief.")
  await say("again", response)
  expect(shownWith("again")).not.toContain("Be brief.")
  expect(await responses.retrieve(response.id)).toEqual(response)
  expect((await daemon.call(`/v1/requests/${response.id.slice(5)}`)).body.answer).toBe("Re: hello")
})

test("the stream helper gets each piece, in numbered events, and parse gets the schema's value", async () => {
  const { responses } = await open()
  const stream = responses.stream({ model: "luna", input: "hello" })
  const events = await Array.fromAsync(stream)
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()])
  expect(events.map((event) => (event.type === "response.output_text.delta" ? event.delta : "")).join("")).toBe(
    "Re: hello",
  )
  const last = await stream.finalResponse()
  expect(last).toMatchObject({ status: "completed", output_text: "Re: hello", usage: { total_tokens: 10 } })
  expect((await responses.retrieve(last.id)).output_text).toBe("Re: hello")

  const parsed = await responses.parse({
    model: "typed",
    input: "Where?",
    text: { format: zodTextFormat(Town, "town") },
  })
  expect(parsed.output_parsed).toEqual({ town: "Lyon" })
})

test("a chain keeps its tool results across a kill", async () => {
  const script: Script = (call) =>
    wordsOf(call) === "one" && call.results.length === 0
      ? callTool("blackboard", { op: "write", name: "parcel", content: "x" })
      : echo(call)
  const { village, daemon, say, shownWith } = await open({
    servants: { luna: { enabledTools: ["blackboard"], script } },
  })
  const second = await say("two", await say("one"))
  daemon.child.kill("SIGKILL")
  const third = await clientOf(await serve(village)).create({
    model: "luna",
    input: "three",
    previous_response_id: second.id,
  })
  expect(third.previous_response_id).toBe(second.id)
  expect(shownWith("three")).toMatch(/one.*parcel.*Re: one.*two.*Re: two.*three/)
})

test("a branch has what was said up to its response, with its files, and nothing later", async () => {
  const { responses, say, shownWith } = await open()
  const image = { type: "input_image", detail: "auto", image_url: dataUrl("image/png", png()) } as const
  const file = {
    type: "input_file",
    filename: "note.txt",
    file_data: dataUrl("text/plain", Buffer.from("Gate 9")),
  } as const
  const first = await responses.create({
    model: "luna",
    input: [{ role: "user", content: [{ type: "input_text", text: "one" }, image, file] }],
  })
  const second = await say("two", first)
  await say("three", second)
  await say("later", await say("instead", second))
  expect(shownWith("later")).toMatch(/one.*Re: two.*Re: instead.*later/)
  expect(shownWith("later")).not.toContain("three")
  for (const content of ["Gate 9", image.image_url]) expect(shownWith("later")).toContain(content)
})

test("calls that follow one response at once each get their own answer, and see nothing of each other", async () => {
  const { say, shownWith } = await open()
  const first = await say("one")
  const words = ["left", "right", "left", "middle"]
  const all = await Promise.all(words.map((word) => say(word, first)))
  expect(all.map(({ output_text }) => output_text)).toEqual(words.map((word) => `Re: ${word}`))
  expect(new Set(all.map(({ id }) => id)).size).toBe(4)
  expect(shownWith("right")).toContain("Re: one")
  expect(shownWith("right")).not.toMatch(/left|middle/)
})

test("a follow-up stays with whoever answered, in a chain, a branch and the AI SDK's history", async () => {
  const { village, provider, say } = await open({
    servants: { ix: { script: echo }, zari: { script: echo } },
    judges: { desk: DESK.replace("[otherwise]", '[[rules]]\nwhen = "topic == other"\ndo = "stay"\n\n[otherwise]') },
    decide: ({ state }) => deskAnswers(state.message.includes("outage") ? "outage" : "other"),
  })
  const first = await say("an outage", undefined, { model: "desk" })
  for (const word of ["yes", "no"]) await say(word, first, { model: "desk" })
  const asked: ModelMessage = { role: "user", content: "another outage" }
  const { response } = await generateText({ model: provider("desk"), messages: [asked] })
  await generateText({
    model: provider("desk"),
    messages: [asked, ...response.messages, { role: "user", content: "yes" }],
  })
  expect(village.chats.map(({ model }) => model)).toEqual(Array(5).fill("zari"))
})

test("the AI SDK generates, streams, goes on with its history or the response's id, and gets an object", async () => {
  const { provider, shownWith } = await open()
  const model = provider("luna")
  const first = await generateText({ model, system: "Be brief.", prompt: "one" })
  expect(first).toMatchObject({ text: "Re: one", finishReason: "stop", usage: { inputTokens: 7, outputTokens: 3 } })

  const history: Array<ModelMessage> = [{ role: "user", content: "one" }, ...first.response.messages]
  const second = streamText({ model, messages: [...history, { role: "user", content: "two" }] })
  expect([await second.text, await second.finishReason]).toEqual(["Re: two", "stop"])
  expect(shownWith("two")).toMatch(/one.*Re: one.*two/)

  const providerOptions = { openai: { previousResponseId: first.response.id } }
  await generateText({ model, messages: [...history, { role: "user", content: "three" }], providerOptions })
  expect(shownWith("three").match(/Re: one/g)).toHaveLength(1)

  const typed = { model: provider("typed"), prompt: "Where?", output: Output.object({ schema: Town }) }
  expect([(await generateText(typed)).output, await streamText(typed).output]).toEqual([
    { town: "Lyon" },
    { town: "Lyon" },
  ])
})

test("a question is a response, and the call that follows it gives the servant its answer", async () => {
  const { daemon, responses, provider, say, shownWith } = await open()
  const model = "asker"
  const question = await say("A car", undefined, { model })
  expect(question).toMatchObject({ status: "completed", output_text: "Which town?" })
  const answer = await responses.stream({ model, input: "Lyon", previous_response_id: question.id }).finalResponse()
  expect(answer).toMatchObject({ id: `${question.id}_1`, output_text: "Lyon" })
  const retrieved = await Promise.all([question, answer].map(({ id }) => responses.retrieve(id)))
  expect(retrieved.map(({ output_text }) => output_text)).toEqual(["Which town?", "Lyon"])

  await say("Paris", question)
  expect(shownWith("Paris")).toMatch(/A car.*Which town\?.*Paris/)
  expect(shownWith("Paris")).not.toContain("Lyon")

  const asked: ModelMessage = { role: "user", content: "A van" }
  const { response } = await generateText({ model: provider(model), messages: [asked] })
  const messages: Array<ModelMessage> = [asked, ...response.messages, { role: "user", content: "Nice" }]
  expect((await generateText({ model: provider(model), messages })).text).toBe("Nice")
  expect((await say("A bike", undefined, { model, store: false })).output_text).toBe("Which town?")
  expect((await daemon.call("/v1/inbox")).body.items).toEqual([])
})

test.for([{}, { stream: true }, { background: true }])(
  "of answers to one question at once, one is the answer and the others are branches: %o",
  async (how) => {
    const script: Script = (call) =>
      wordsOf(call) === "A car" ? passOn("ask_user", { question: "Which town?" })(call) : wordsOf(call)
    const { responses, say } = await open({ servants: { luna: { enabledTools: ["ask_user"], script } } })
    const question = await say("A car")
    async function answer(input: string) {
      if ("stream" in how)
        return responses.stream({ model: "luna", input, previous_response_id: question.id }).finalResponse()
      const { id } = await say(input, question, how)
      return until(() => responses.retrieve(id).then((response) => response.status === "completed" && response))
    }
    const towns = ["Lyon", "Paris", "Nice", "Lille"]
    const all = await Promise.all(towns.map(answer))
    expect(all.map(({ output_text }) => output_text)).toEqual(towns)
    expect(all.filter(({ id }) => id === `${question.id}_1`)).toHaveLength(1)
  },
)

test("an answer in the background through a conversation is a response of its own", async () => {
  const { daemon, responses, say } = await open()
  const question = await say("A car", undefined, { model: "asker", conversation: "c" })
  const { id } = await say("Lyon", undefined, { model: "asker", conversation: "c", background: true })
  expect(id).toBe(`${question.id}_1`)
  await daemon.ended(question.id.slice(5))
  expect((await responses.retrieve(id)).output_text).toBe("Lyon")
})

test("a response that waits for a person says so, and is retrieved with their answer", async () => {
  const { daemon, responses, say } = await open({
    world: { people: [{ id: "duty", name: "Duty desk" }] },
    servants: { luna: { connectedAgents: ["duty"], script: passOn("ask_duty", { message: "A draft" }) } },
  })
  const { id, output_text } = await say("Refund me")
  expect(output_text).toBe("A person has your message: Duty desk.")
  expect(await responses.retrieve(id)).toMatchObject({ status: "in_progress", output: [] })
  const [item] = (await daemon.call("/v1/inbox")).body.items
  await daemon.call(`/v1/inbox/${item.id}`, { answer: "Refunded." })
  await daemon.ended(item.request)
  expect((await responses.retrieve(id)).output_text).toContain("Refunded.")
})

test("a response in the background outlasts its client and can be cancelled, and hanging up cancels any other", async () => {
  const { village, daemon, responses, say } = await open()
  const begun = await say("one", undefined, { background: true })
  await daemon.ended(begun.id.slice(5))
  expect(await responses.cancel(begun.id)).toMatchObject({ status: "completed", background: true })

  let id = ""
  for await (const event of await responses.create({ model: "stuck", input: "go", background: true, stream: true })) {
    if (event.type === "response.created") id = event.response.id
    break
  }
  await until(() => village.chatsOf("stuck")[0])
  expect((await responses.retrieve(id)).status).toBe("in_progress")
  expect((await responses.cancel(id)).status).toBe("cancelled")

  const client = new AbortController()
  const waiting = responses.create({ model: "stuck", input: "go" }, { signal: client.signal })
  const { aborted } = await until(() => village.chatsOf("stuck")[1])
  client.abort()
  await expect(waiting).rejects.toThrow("aborted")
  await aborted
})

test("what cannot be taken or answered is an error in OpenAI's shape, which names its place", async () => {
  const torn: Script = (call) =>
    call.results.length > 0 ? respond(401) : { ...callTool("blackboard", {}), text: "Well" }
  const { responses, say } = await open({
    servants: {
      broken: { script: () => respond(401) },
      torn: { enabledTools: ["blackboard"], script: torn },
      long: { script: () => ({ text: "So", finish: "length" }) },
    },
  })
  const unstored = await say("one", undefined, { store: false })
  const anns = await say("one", undefined, { user: "ann" })
  const address = { type: "input_image", image_url: "http://127.0.0.1:1/a.png" }
  const refusals: Array<[object, object]> = [
    [{ model: "lunna" }, { status: 404, code: "model_not_found" }],
    [{ previous_response_id: "resp_nothing" }, { status: 400, code: "previous_response_not_found" }],
    [{ previous_response_id: unstored.id }, { status: 400, code: "previous_response_not_found" }],
    [
      { previous_response_id: anns.id, user: "bob" },
      { status: 400, param: "user" },
    ],
    [{ input: [] }, { status: 400, param: "input" }],
    [{ input: [{ type: "item_reference", id: "msg_nothing" }] }, { status: 400, param: "input[0].id" }],
    [{ input: [{ role: "user", content: [address] }] }, { status: 400, param: "input[0].content" }],
    [{ tool_choice: "required" }, { status: 400, param: "tool_choice" }],
    [{ model: "broken" }, { status: 502, code: "failed" }],
    [
      { model: "broken", stream: true },
      { status: 502, code: "failed" },
    ],
  ]
  for (const [more, error] of refusals) await expect(say("go", undefined, more)).rejects.toMatchObject(error)
  await expect(responses.retrieve(unstored.id)).rejects.toMatchObject({ status: 404 })
  await expect(responses.stream({ model: "torn", input: "go" }).finalResponse()).rejects.toThrow("401")
  expect(await say("go", undefined, { model: "long" })).toMatchObject({ status: "incomplete", output_text: "So" })
})

test("a customer keeps what was said, though it began with no customer or its name is another's", async () => {
  const { responses, say, shownWith } = await open()
  await say("two", await say("one"), { user: "ann" })
  expect(shownWith("two")).toContain("Re: one")

  const anns = await say("mine", undefined, { user: "ann", conversation: "room" })
  const input = ["before", "now"].map((content) => ({ role: "user" as const, content }))
  await responses.create({ model: "luna", user: "bob", conversation: "room", input })
  expect(shownWith("now")).toContain("before")
  expect(shownWith("now")).not.toContain("mine")
  const reference = { type: "item_reference", id: anns.output[0].id! } as const
  const borrowed = responses.create({ model: "luna", user: "bob", input: [reference, ...input] })
  await expect(borrowed).rejects.toMatchObject({ status: 400, param: "user" })
})

test("references cannot stand for more text than a body may have", async () => {
  const { responses, say } = await open({ servants: { luna: { script: () => "x".repeat(2 ** 20) } } })
  const references = Array(33).fill({ type: "item_reference", id: (await say("one")).output[0].id })
  const input = [...references, { role: "user", content: "two" }]
  await expect(responses.create({ model: "luna", input })).rejects.toMatchObject({ status: 413 })
})

test("a caller goes on with its own responses, as their customer, and cannot name another's", async () => {
  const { village, daemon, shownWith } = await open(withCallers({}, { to: ["luna", "asker"] }))
  const [shop, blog] = [clientOf(daemon, TOKENS.shop), clientOf(daemon, TOKENS.blog)]
  const first = await shop.create({ model: "luna", input: "one", user: "ann" })
  const following = (input: string) => ({ model: "luna", input, previous_response_id: first.id })
  const followers = [await shop.create(following("two")), await shop.create(following("branch"))]
  for (const words of ["two", "branch"]) expect(shownWith(words)).toContain("Re: one")
  const question = await shop.create({ model: "asker", input: "A car" })
  expect((await shop.create({ model: "asker", input: "Lyon", previous_response_id: question.id })).output_text).toBe(
    "Lyon",
  )

  await expect(blog.create(following("mine"))).rejects.toMatchObject({ code: "previous_response_not_found" })
  const reference = { type: "item_reference", id: first.output[0].id! } as const
  await expect(blog.create({ model: "luna", input: [reference] })).rejects.toMatchObject({ param: "input[0].id" })
  await expect(blog.retrieve(first.id)).rejects.toMatchObject({ status: 404 })
  await expect(blog.cancel(first.id)).rejects.toMatchObject({ status: 404 })
  await expect(blog.create({ model: "typed", input: "go" })).rejects.toMatchObject({ status: 403 })

  expect((await village.cli("forget", "caller:shop/ann")).code).toBe(0)
  for (const { id } of [first, ...followers]) await expect(shop.retrieve(id)).rejects.toMatchObject({ status: 404 })
})
