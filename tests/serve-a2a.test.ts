// The village as an A2A agent, called by the official SDK's client.
import { ListTasksRequest, type Task } from "@a2a-js/sdk"
import { LegacyJsonRpcTransport } from "@a2a-js/sdk/compat/v0_3/client"
import { expect, test } from "vitest"
import { a2aClient, readStream, saying, summaryOf } from "./support/a2a.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { echo } from "./support/echo.ts"
import { callTool, hang, passOn, respond, type Script } from "./support/replies.ts"
import { makeVillage, type VillageSpec } from "./support/village.ts"

const AT_ONCE = { returnImmediately: true }

const to = (member: string) => ({ metadata: { to: member } })
const named = (id: string) => ({ id, tenant: "", metadata: undefined })

async function open(spec: VillageSpec = {}) {
  const village = await makeVillage({
    ...spec,
    servants: {
      luna: { script: echo },
      asker: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which town?" }) },
      stuck: { script: hang },
      ...spec.servants,
    },
  })
  const daemon = await serve(village)
  const client = await a2aClient(daemon)
  const send = (...message: Parameters<typeof saying>) => client.sendMessage(saying(...message)) as Promise<Task>
  return { village, daemon, client, send }
}

test("the card names no member and gives the address that a proxy was called by, and a token gets the members", async () => {
  const { daemon, client } = await open({ servants: { luna: { description: "Knows the prices" } } })
  const cardWith = async (headers: Record<string, string>) =>
    (await fetch(`${daemon.url}/.well-known/agent-card.json`, { headers })).json()
  const card = await cardWith({})
  expect(card).toMatchObject({ url: `${daemon.url}/a2a`, capabilities: { streaming: true } })
  expect(JSON.stringify(card)).not.toMatch(/luna|asker|prices/i)
  const proxied = [
    { "x-forwarded-proto": "https", "x-forwarded-host": "village.example, inner" },
    { forwarded: 'for=10.0.0.1;proto=https;host="village.example"' },
  ]
  for (const headers of proxied)
    expect((await cardWith(headers)).supportedInterfaces[0].url).toBe("https://village.example/a2a")
  expect((await client.getAgentCard()).skills[0]).toMatchObject({ id: "luna", description: "Knows the prices" })
  expect((await fetch(`${daemon.url}/a2a`, { method: "POST", body: "{}" })).status).toBe(401)
})

test("a task is a request and its context a conversation, and a message that is sent again is taken once", async () => {
  const { village, daemon, client, send } = await open()
  const first = await send("one", { messageId: "m1" })
  expect(summaryOf(first)).toBe("COMPLETED: Re: one")
  expect(first.history).toMatchObject([{ messageId: "m1" }])
  expect(await send("one", { messageId: "m1" })).toEqual(first)
  expect(await client.getTask(named(first.id))).toEqual(first)
  expect((await daemon.call(`/v1/requests/${first.id}`)).body.conversation).toBe(first.contextId)
  await expect(send("other", { messageId: "m1" })).rejects.toThrow("belongs to another message")

  const parts = [{ text: "two" }, { data: { n: 2 } }, { raw: btoa("Gate 9"), filename: "note.txt" }]
  const second = await send("", { contextId: first.contextId, parts })
  expect(village.chats).toHaveLength(2)
  expect(JSON.stringify(village.chats[1].body.messages)).toMatch(/Re: one.*Gate 9.*two\\n{\\"n\\":2}/)

  await send("elsewhere")
  const list = (more: object) =>
    client.listTasks(ListTasksRequest.fromJSON({ contextId: first.contextId, pageSize: 1, ...more }))
  const page = await list({})
  expect(page).toMatchObject({ tasks: [{ id: second.id }], totalSize: 2 })
  expect(await list({ pageToken: page.nextPageToken })).toMatchObject({ tasks: [{ id: first.id }], nextPageToken: "" })
})

test("a stream has the answer as it is written, in place of what came before a tool call, and no colleague's words", async () => {
  const written = Promise.withResolvers<void>()
  const script: Script = ({ results }) =>
    results.length > 0 ? { text: ["All ", "done"] } : { ...callTool("ask_ix", { message: "Look" }), text: "One moment" }
  const ix = () => written.promise.then(() => "Inner words")
  const { client } = await open({ servants: { luna: { connectedAgents: ["ix"], script }, ix: { script: ix } } })
  let all = ""
  async function* watched() {
    for await (const event of client.sendMessageStream(saying("go"))) {
      all += JSON.stringify(event)
      if (all.includes("One moment")) written.resolve()
      yield event
    }
  }
  expect(await readStream(watched())).toMatchObject({ states: ["WORKING", "COMPLETED"], answer: "All done" })
  expect(all).not.toContain("Inner")
})

test("a question is input-required, and after a kill the next message to that task answers it, once", async () => {
  const { village, daemon, client, send } = await open()
  const inRoom = { ...to("asker"), contextId: "room" }
  const older = await send("A car", inRoom)
  const { id: taskId, states } = await readStream(client.sendMessageStream(saying("A van", inRoom)))
  expect([summaryOf(older), states.at(-1)]).toEqual(Array(2).fill("INPUT_REQUIRED: Which town?"))
  daemon.child.kill("SIGKILL")

  const next = await a2aClient(await serve(village))
  const answer = saying("Lyon", { taskId })
  expect(await readStream(next.sendMessageStream(answer))).toMatchObject({ id: taskId, answer: "Lyon" })
  const repeated = (await next.sendMessage(answer)) as Task
  expect(summaryOf(repeated)).toBe("COMPLETED: Lyon")
  expect(repeated.history.map(({ parts }) => parts[0].content!.value)).toEqual(["A van", "Which town?", "Lyon"])
  expect(summaryOf(await next.getTask(named(older.id)))).toBe("INPUT_REQUIRED: Which town?")
  expect(summaryOf(await next.cancelTask(named(older.id)))).toMatch(/^CANCELED/)
})

test("a task outlasts its stream, can be followed again, and is cancelled with its model call", async () => {
  const { village, client } = await open()
  const stream = client.sendMessageStream(saying("go", to("stuck")))
  const { id } = (await stream.next()).value!.payload!.value as Task
  await stream.return()
  const { aborted } = await until(() => village.chatsOf("stuck")[0])

  const again = client.resubscribeTask(named(id))
  expect(summaryOf((await again.next()).value!.payload!.value as Task)).toBe("WORKING")
  expect(summaryOf(await client.cancelTask(named(id)))).toMatch(/^CANCELED/)
  expect((await readStream(again)).states).toEqual(["CANCELED: the request was cancelled"])
  await aborted
})

test("a message to a task that is at work steers it, once", async () => {
  const steered = Promise.withResolvers<void>()
  const script: Script = ({ body }) =>
    JSON.stringify(body.messages).includes("In French")
      ? "Voilà"
      : steered.promise.then(() => callTool("blackboard", {}))
  const { village, daemon, send } = await open({ servants: { luna: { enabledTools: ["blackboard"], script } } })
  const { id } = await send("go", {}, AT_ONCE)
  await until(() => village.chats[0])
  const steering = { taskId: id, messageId: "m2" }
  expect((await send("In French", steering, AT_ONCE)).id).toBe(id)
  steered.resolve()
  await daemon.ended(id)
  expect(summaryOf(await send("In French", steering))).toBe("COMPLETED: Voilà")
})

test("a task that a person has is working, without their draft, and its stream stays open for their answer", async () => {
  const { daemon, client, send } = await open({
    world: { people: [{ id: "duty", name: "Duty desk" }] },
    servants: { luna: { connectedAgents: ["duty"], script: passOn("ask_duty", { message: "A draft" }) } },
  })
  const task = await send("Refund me")
  expect(summaryOf(task)).toBe("WORKING: A person has your message: Duty desk.")
  expect(JSON.stringify(task)).not.toContain("draft")
  const stream = client.resubscribeTask(named(task.id))
  await stream.next()
  await daemon.call(`/v1/inbox/${(await daemon.call("/v1/inbox")).body.items[0].id}`, { answer: "Refunded." })
  const { states, answer } = await readStream(stream)
  expect(states.at(-1)).toBe("COMPLETED")
  expect(answer).toContain("Refunded.")
})

test("what cannot be done is the protocol's own error, and a request that fails is a failed task", async () => {
  const { daemon, client, send } = await open({ servants: { broken: { script: () => respond(401) } } })
  const failed = await send("go", to("broken"))
  expect(summaryOf(failed)).toMatch(/^FAILED: .*401/)
  const { id } = failed
  const refusals: Array<[() => Promise<unknown>, string]> = [
    [() => client.getTask(named("nothing")), "TaskNotFoundError"],
    [() => client.cancelTask(named(id)), "TaskNotCancelableError"],
    [() => readStream(client.resubscribeTask(named(id))), "UnsupportedOperationError"],
    [() => send("more", { taskId: id }), "UnsupportedOperationError"],
    [() => send("more", { taskId: id, contextId: "another" }), "RequestMalformedError"],
    [() => send("", { parts: [{ url: "http://127.0.0.1:1/a.png" }] }), "ContentTypeNotSupportedError"],
    [() => readStream(client.sendMessageStream(saying("go", to("nobody")))), "RequestMalformedError"],
    [() => send(" "), "RequestMalformedError"],
  ]
  for (const [call, name] of refusals) await expect(call()).rejects.toMatchObject({ name })
  await expect(send("go", { metadata: { to: 7 } })).rejects.toThrow("`metadata.to` must be")
  const codeOf = async (body: string, headers = {}) =>
    (await (await daemon.fetch("/a2a", undefined, { method: "POST", body, headers })).json()).error.code
  expect([await codeOf("{"), await codeOf("{}", { "a2a-version": "2.0" })]).toEqual([-32700, -32009])
})

test("a client of version 0.3 sends, streams and answers a question", async () => {
  const { daemon } = await open()
  const client = new LegacyJsonRpcTransport({ endpoint: `${daemon.url}/a2a` })
  const options = { serviceParameters: { authorization: `Bearer ${TOKEN}` } }
  const { id, states } = await readStream(client.sendMessageStream(saying("A car", to("asker")), options))
  expect(states.at(-1)).toBe("INPUT_REQUIRED: Which town?")
  expect(summaryOf((await client.sendMessage(saying("Lyon", { taskId: id }), options)) as Task)).toBe("COMPLETED: Lyon")
})

test("a caller has its own tasks, contexts and message ids, and its own members", async () => {
  const { village, daemon } = await open(withCallers({}, { to: ["luna", "asker"] }))
  const [shop, blog] = await Promise.all([TOKENS.shop, TOKENS.blog].map((token) => a2aClient(daemon, token)))
  const same = { messageId: "m1", contextId: "room" }
  const shops = (await shop.sendMessage(saying("secret", same))) as Task
  const blogs = (await blog.sendMessage(saying("hello", same))) as Task
  expect(blogs).toMatchObject({ contextId: "room", history: [{ messageId: "m1" }] })
  expect(JSON.stringify(village.chats[1].body)).not.toContain("secret")

  const asking = (await shop.sendMessage(saying("A car", to("asker")))) as Task
  const { id } = asking
  const attempts = [
    () => blog.getTask(named(shops.id)),
    () => blog.cancelTask(named(id)),
    () => blog.sendMessage(saying("Paris", { taskId: id })),
    () => readStream(blog.resubscribeTask(named(id))),
  ]
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ name: "TaskNotFoundError" })
  const answered = await shop.sendMessage(saying("Lyon", { taskId: id, contextId: asking.contextId }))
  expect(summaryOf(answered as Task)).toBe("COMPLETED: Lyon")

  expect(await blog.listTasks(ListTasksRequest.fromJSON({}))).toMatchObject({ tasks: [{ id: blogs.id }], totalSize: 1 })
  expect((await blog.getAgentCard()).skills).toMatchObject([{ id: "luna" }])
  await expect(blog.sendMessage(saying("go", to("asker")))).rejects.toThrow("cannot send to")
})

test("a task that a caller's budget cannot pay for fails", async () => {
  const { daemon } = await open(withCallers({}, { dailyTokenBudget: 1 }))
  const poor = await a2aClient(daemon, TOKENS.shop)
  expect(summaryOf((await poor.sendMessage(saying("go"))) as Task)).toMatch(/^FAILED: .*dailyTokenBudget/)
})
