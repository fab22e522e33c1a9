// What a caller's token can and cannot do.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import OpenAI from "openai"
import { describe, expect, onTestFinished, test } from "vitest"
import { a2aClient, saying } from "./support/a2a.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve, type TestDaemon } from "./support/daemon.ts"
import { DESK, deskAnswers } from "./support/desk.ts"
import { always } from "./support/flows.ts"
import { callTool, hang, passOn, respond, type Script } from "./support/replies.ts"
import { linesOf, makeVillage, type VillageSpec } from "./support/village.ts"

async function open(spec?: VillageSpec, shop?: object) {
  const village = await makeVillage(withCallers(spec, shop))
  const daemon = await serve(village)
  return { village, daemon, shop: daemon.as(TOKENS.shop), blog: daemon.as(TOKENS.blog) }
}

const openAiOf = ({ url }: TestDaemon, apiKey: string) => new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 })

async function mcpOf({ url }: TestDaemon, token: string) {
  const client = new Client({ name: "test", version: "1" })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }))
  onTestFinished(() => client.close())
  return client
}

const said = (content: string) => [{ role: "user" as const, content }]

test("a caller sends to the reception alone, and learns of no other member", async () => {
  const { village, daemon, shop } = await open({ servants: { luna: {}, vault: {} } })
  expect(await shop.ask("Hi")).toMatchObject({ status: "answered", from: "luna" })
  for (const to of ["vault", "vaul", "duty"]) {
    const message = `this token cannot send to \`${to}\`, only to luna`
    const refusal = { status: 403, body: { error: { code: "forbidden", message } } }
    expect(await shop.call("/v1/requests", { message: "Hi", to })).toMatchObject(refusal)
    expect(await shop.call("/v1/chat/completions", { model: to, messages: said("Hi") })).toMatchObject(refusal)
  }
  expect((await shop.call("/v1/models")).body.data).toMatchObject([{ id: "luna" }])
  expect((await shop.call("/v1/models/vaul")).body.error.message).not.toContain("vault")

  const mcp = await mcpOf(daemon, TOKENS.shop)
  expect(JSON.stringify(await mcp.callTool({ name: "list_members" }))).not.toContain("vault")
  expect(await mcp.callTool({ name: "ask", arguments: { message: "Hi", to: "vault" } })).toMatchObject({
    isError: true,
  })
  expect(village.chatsOf("vault")).toEqual([])
})

test("a caller that may not send to the reception has its first member by default", async () => {
  const { shop } = await open({ servants: { luna: {}, ix: {}, zari: {} } }, { to: ["zari", "ix"] })
  expect((await shop.ask("Hi")).from).toBe("zari")
  expect((await shop.call("/v1/me")).body).toEqual({ kind: "caller", id: "shop", to: ["zari", "ix"], language: "en" })
})

test("another's request looks like none at all, and the owner has them all", async () => {
  const { daemon, shop, blog } = await open({ servants: { luna: { script: hang } } })
  const [shops, owners] = [await shop.submit("Hi"), await daemon.submit("Hi")]
  for (const [route, body] of [[""], ["/events"], ["/messages", { message: "More" }], ["/cancel", {}]] as const) {
    const none = JSON.stringify(await blog.call(`/v1/requests/none${route}`, body))
    expect(none).toContain("404")
    for (const id of [shops, owners])
      expect(JSON.stringify(await blog.call(`/v1/requests/${id}${route}`, body))).toBe(none.replace("none", id))
  }
  expect((await daemon.call(`/v1/requests/${shops}`)).body.status).toBe("running")
  expect((await shop.call(`/v1/requests/${shops}/cancel`, {})).body.status).toBe("cancelled")
})

test("the request that a steering message becomes is the caller's, in the same conversation", async () => {
  const { village, shop } = await open()
  const first = await shop.ask("one", { conversation: "c" })
  const { body } = await shop.call(`/v1/requests/${first.request}/messages`, { message: "two" })
  expect(await shop.ended(body.request)).toMatchObject({ status: "answered", conversation: "c" })
  expect(JSON.stringify(village.chats[1].body.messages)).toContain("one")
})

test("conversations and idempotency keys are each caller's own, under the names that it gave", async () => {
  const { village, daemon, shop, blog } = await open()
  const lastPrompt = () => JSON.stringify(village.chats.at(-1).body.messages)
  const unnamed = await shop.ask("first secret")
  expect((await shop.ask("second secret", { conversation: "c" })).conversation).toBe("c")
  expect((await daemon.ask("third secret", { conversation: "d" })).conversation).toBe("d")
  for (const conversation of ["c", "d", unnamed.conversation, "caller:shop/c", "../shop/c"]) {
    expect((await blog.ask("Hi", { conversation })).conversation).toBe(conversation)
    expect(lastPrompt()).not.toContain("secret")
  }
  await daemon.ask("Hi", { conversation: "c" })
  expect(lastPrompt()).not.toContain("secret")
  await shop.ask("Hi", { conversation: unnamed.conversation })
  expect(lastPrompt()).toContain("first secret")
  await daemon.ask("Hi", { conversation: "caller:shop/c" })
  expect(lastPrompt()).toContain("second secret")

  const keyed = async (client: typeof shop, message: string) =>
    (await client.call("/v1/requests", { message, conversation: "k" }, { "idempotency-key": "k" })).body
  const sent = [await keyed(shop, "a"), await keyed(blog, "b"), await keyed(daemon, "c")]
  expect(new Set(sent.map(({ request }) => request)).size).toBe(3)
  expect(await keyed(shop, "a")).toEqual(sent[0])
  expect((await keyed(shop, "b")).error.code).toBe("idempotency_conflict")
})

test("another servant hears the first exchange of a caller's unnamed conversation", async () => {
  const { village, shop } = await open({ servants: { luna: {}, ix: { hearsRoomLog: true } } }, { to: ["luna", "ix"] })
  const { conversation } = await shop.ask("My order is 1234", { to: "luna" })
  await shop.ask("Where is it?", { to: "ix", conversation })
  expect(JSON.stringify(village.chats.at(-1).body.messages)).toContain("My order is 1234")
})

test("a caller's customer id is checked as the caller gave it", async () => {
  const { shop } = await open()
  const statusFor = async (customer: string) => (await shop.call("/v1/requests", { message: "Hi", customer })).status
  expect(await Promise.all([" ", "x".repeat(512), "x".repeat(513)].map(statusFor))).toEqual([400, 202, 400])
})

test("the village knows its answer in an OpenAI transcript only from the caller that got it", async () => {
  const staying = `context = 2\n${DESK.replace("[otherwise]", '[[rules]]\nwhen = "topic == other"\ndo = "stay"\n\n[otherwise]')}`
  const { daemon } = await open({
    servants: { ix: { script: () => "From Ix" }, zari: {} },
    judges: { desk: staying },
    decide: ({ state }) => deskAnswers(state.message === "My bill" ? "billing" : "other"),
    world: { reception: "desk" },
  })
  const complete = async (token: string, messages: Array<OpenAI.ChatCompletionMessageParam>) =>
    (await openAiOf(daemon, token).chat.completions.create({ model: "desk", messages })).choices[0].message
  const messages = [...said("My bill"), await complete(TOKENS.shop, said("My bill")), ...said("And?")]
  expect((await complete(TOKENS.blog, messages)).content).toContain("Judgment")
  expect((await complete(TOKENS.shop, messages)).content).toBe("From Ix")
})

describe("a caller gets only what is addressed to the user", () => {
  /** All that the caller can get for one message, on every interface. */
  async function everything(daemon: TestDaemon, to: string): Promise<Record<string, string>> {
    const shop = daemon.as(TOKENS.shop)
    const { request, ...result } = await shop.ask("Hi", { to, stream: true })
    const status = await shop.call(`/v1/requests/${request}`)
    const cancelled = await shop.call(`/v1/requests/${request}/cancel`, {})
    const chat = async (stream: boolean) =>
      (await shop.fetch("/v1/chat/completions", { model: to, messages: said("Hi"), stream })).text()
    const response = async (stream: boolean) =>
      (await shop.fetch("/v1/responses", { model: to, input: "Hi", stream })).text()
    const mcp = await mcpOf(daemon, TOKENS.shop)
    const a2a = await a2aClient(daemon, TOKENS.shop)
    const task = () => saying("Hi", { metadata: { to } })
    async function taskEvents(): Promise<string> {
      let text = ""
      // A stream stays open for as long as a person has the message.
      for await (const event of a2a.sendMessageStream(task())) if (/duty/.test((text += JSON.stringify(event)))) break
      return text
    }
    return {
      result: JSON.stringify(result),
      later: JSON.stringify([status, cancelled, await Array.fromAsync(shop.events(request))]),
      chat: await chat(false),
      streamed: await chat(true),
      response: await response(false),
      streamedResponse: await response(true),
      mcp: JSON.stringify(await mcp.callTool({ name: "ask", arguments: { message: "Hi", to } })),
      task: await a2a.sendMessage(task()).then(JSON.stringify, String),
      streamedTask: await taskEvents().catch(String),
    }
  }

  const cases: Record<string, [spec: VillageSpec, shown: RegExp]> = {
    "no draft that a person is checking": [
      { servants: { ix: { script: () => "INNER" } }, judges: { front: always({ to: ["ix"], then: ["duty"] }) } },
      /duty/,
    ],
    "no draft that a servant writes again": [
      {
        servants: { ix: { script: () => "INNER" }, zari: { script: () => "Polished" } },
        judges: { front: always({ to: ["ix"], then: ["zari"], note: "INNER" }) },
      },
      /Polished/,
    ],
    "no servant's message to a person": [
      { servants: { front: { connectedAgents: ["duty"], script: passOn("ask_duty", { message: "INNER" }) } } },
      /duty/,
    ],
    "no note of a judge that returns the message": [
      { judges: { front: always({ do: "return", note: "INNER" }) } },
      /Judgment/,
    ],
    "no host's error": [
      { servants: { front: { script: () => respond(400, { error: { message: "INNER" } }) } } },
      /failed/,
    ],
    "no host's error in a bundle": [
      {
        servants: {
          ix: { script: () => "Fine" },
          zari: { script: () => respond(400, { error: { message: "INNER" } }) },
        },
        judges: { front: always({ to: ["ix", "zari"] }) },
      },
      /Fine/,
    ],
    "no decision model's error": [
      {
        servants: { ix: {}, zari: {} },
        judges: { front: DESK },
        decide: () => respond(400, { error: { message: "INNER" } }),
      },
      /undecided/,
    ],
    "no line of a broken judge's file": [{ judges: { front: '[otherwise]\nnote = "INNER' } }, /cannot take/],
  }

  test.for(Object.keys(cases))("%s", async (name) => {
    const [spec, shown] = cases[name]
    const { daemon } = await open(spec, { to: ["front"] })
    const owners = await daemon.ask("Hi", { to: "front" })
    const timeline = await daemon.call(`/v1/requests/${owners.request}/timeline`)
    expect(JSON.stringify([owners, timeline])).toContain("INNER")
    const { later, ...replies } = await everything(daemon, "front")
    expect(later).not.toContain("INNER")
    for (const [way, text] of Object.entries(replies)) {
      expect.soft(text, way).not.toContain("INNER")
      expect.soft(text, way).toMatch(shown)
    }
  })

  test("no servant's streamed answer to another", async () => {
    const { promise: isRead, resolve } = Promise.withResolvers<void>()
    const script: Script = ({ results }) => (results[0] ? "Outer" : callTool("ask_ix", { message: "INNER" }))
    const ix = { script: () => isRead.then(() => "INNER") }
    const { daemon, shop } = await open({ servants: { luna: { connectedAgents: ["ix"], script }, ix } })
    const request = await shop.submit("Hi", { stream: true })
    const streams = await Promise.all([shop, daemon].map((client) => client.fetch(`/v1/requests/${request}/events`)))
    resolve()
    const [callers, owners] = await Promise.all(streams.map((stream) => stream.text()))
    expect(owners).toContain("INNER")
    expect(callers).not.toContain("INNER")
    expect(callers).toMatch(/"text":"Outer"[^]*request end/)
  })
})

test("a question reaches the caller, and only its own next message answers it", async () => {
  const script: Script = (call) =>
    call.message.includes("Hi") ? passOn("ask_user", { question: "Which?" })(call) : "Other"
  const { shop, blog } = await open({ servants: { luna: { enabledTools: ["ask_user"], script } } })
  const { request, conversation, waitingFor } = await shop.ask("Hi")
  expect(waitingFor).toMatchObject([{ kind: "question", text: "Which?", conversation }])
  expect((await blog.ask("Red", { conversation })).answer).toBe("Other")
  expect(await shop.ask("Blue", { conversation })).toMatchObject({ request, answer: expect.stringContaining("Blue") })
})

test("a caller can neither see nor give an approval, nor raise a limit", async () => {
  const tasks = ["ix", "zari"].map((to) => ({ to, message: "INNER" }))
  const luna = { planReview: true, connectedAgents: ["ix", "zari"], script: passOn("plan", { tasks }) }
  const { village, daemon, shop } = await open({ servants: { luna, ix: {}, zari: {} } })
  const request = await shop.submit("Hi", { attended: true, conversation: "c" })
  const { id } = await until(async () => (await daemon.call("/v1/approvals")).body[0])
  expect(JSON.stringify(await shop.call(`/v1/requests/${request}`))).not.toContain("INNER")
  for (const route of ["approvals", "inbox"])
    expect((await shop.call(`/v1/${route}/${id}`, { answer: "once" })).status).toBe(403)
  await shop.submit("once", { conversation: "c" })
  expect((await daemon.call("/v1/approvals")).body).toMatchObject([{ id, status: "waiting" }])
  expect(village.chatsOf("ix")).toEqual([])

  for (const more of [{ budget: 1e9 }, { workDir: "/" }, { caller: "blog" }])
    expect((await shop.call("/v1/requests", { message: "Hi", ...more })).status).toBe(400)
})

test("maxRequests holds in a burst at two daemons and after a crash, and leaves out what sleeps", async () => {
  const spec = { servants: { luna: { script: hang } } }
  const { village, daemon, shop, blog } = await open(spec, { to: ["luna", "duty"], maxRequests: 3 })
  expect((await shop.ask("Hi", { to: "duty" })).waitingFor).toHaveLength(1)
  const keyed = () => shop.call("/v1/requests", { message: "Hi" }, { "idempotency-key": "k" })
  const first = await keyed()

  const second = await serve(village)
  const clients = Array.from({ length: 12 }, (_, index) => [daemon, second][index % 2].as(TOKENS.shop))
  const burst = await Promise.all(clients.map((client) => client.fetch("/v1/requests", { message: "Hi" })))
  expect(burst.map(({ status }) => status).sort((a, b) => a - b)).toEqual([202, 202, ...Array(10).fill(429)])
  const refused = burst.find(({ status }) => status === 429)
  expect(refused.headers.get("retry-after")).toBe("1")
  expect((await refused.json()).error.code).toBe("too_many_requests")
  expect((await shop.call("/v1/chat/completions", { model: "luna", messages: said("Hi") })).status).toBe(429)
  expect(await keyed()).toEqual(first)
  expect((await blog.call("/v1/requests", { message: "Hi" })).status).toBe(202)

  for (const { child, done } of [daemon, second]) {
    child.kill("SIGKILL")
    await done
  }
  const again = (await serve(village)).as(TOKENS.shop)
  expect((await again.call("/v1/requests", { message: "Hi" })).status).toBe(429)
  await until(async () => (await again.call(`/v1/requests/${first.body.request}/cancel`, {})).body.status !== "running")
  expect((await again.call("/v1/requests", { message: "Hi" })).status).toBe(202)
})

test("a caller's dailyTokenBudget stops that caller alone, and outlasts a crash", async () => {
  const script = () => ({ text: "Done", usage: { input: 100, output: 5000 } })
  const { village, daemon, shop, blog } = await open({ servants: { luna: { script } } }, { dailyTokenBudget: 20_500 })
  expect((await shop.ask("Hi")).status).toBe("answered")
  const exhausted = { status: "budget_exhausted", error: expect.stringContaining("the dailyTokenBudget of `shop`") }
  expect(await shop.ask("Hi")).toMatchObject(exhausted)
  for (const other of [blog, daemon]) expect((await other.ask("Hi")).status).toBe("answered")
  daemon.child.kill("SIGKILL")
  await daemon.done
  expect(await (await serve(village)).as(TOKENS.shop).ask("Hi")).toMatchObject(exhausted)
  expect(village.chats).toHaveLength(3)
})

test("the log and stats name the caller", async () => {
  const script = () => ({ text: "Done", usage: { input: 100, output: 7 } })
  const { village, daemon, shop, blog } = await open({ servants: { luna: { script } } })
  for (const client of [shop, daemon, shop, blog]) await client.ask("Hi")
  expect((await daemon.call("/v1/stats")).body.callers).toMatchObject([
    { id: "blog", requests: 1, inputTokens: 100, outputTokens: 7 },
    { id: "shop", requests: 2, inputTokens: 200, outputTokens: 14 },
  ])
  expect((await village.cli("stats")).stdout).toMatch(/CALLER.*\nblog +1 .*\nshop +2 /)
  const starts = linesOf((await village.cli("logs")).stdout, "request start")
  expect(starts.map((line) => /caller=(\w+)/.exec(line)?.[1])).toEqual(["shop", undefined, "shop", "blog"])
})
