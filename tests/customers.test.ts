// Customers through the real command and daemon: nothing of one reaches another's prompt, and `forget` leaves no byte.
import fs from "node:fs"
import { createServer } from "node:http"
import path from "node:path"
import { createOpenAI } from "@ai-sdk/openai"
import { generateText } from "ai"
import { expect, test } from "vitest"
import { TOKENS, withCallers } from "./support/callers.ts"
import { until } from "./support/command.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { DESK, desk } from "./support/desk.ts"
import { deliver, SECRET, signed } from "./support/hooks.ts"
import { withoutHub } from "./support/learning.ts"
import { listen } from "./support/loopback.ts"
import { callTool, hang, passOn, respond, type Script } from "./support/replies.ts"
import { makeVillage, type VillageSpec } from "./support/village.ts"

/** Does as its message says: "remember X", "note X", "look", "ask" or "hang". */
const obedient: Script = ({ message, results }) => {
  const [, verb, text] = /^(remember|note|look|ask|hang) ?(.*)$/m.exec(message) ?? []
  if (results.length > 0 || !verb) return results.join() || "Hello."
  if (verb === "remember") return callTool("remember", { text })
  if (verb === "note") return callTool("blackboard", { op: "write", name: "n", content: text })
  if (verb === "ask") return callTool("ask_user", { question: `Is it ${text}?` })
  if (verb === "hang") return hang()
  return {
    calls: [
      ["room_log", {}],
      ["blackboard", { op: "read", name: "n" }],
    ],
  }
}

const luna = {
  script: obedient,
  enabledTools: ["remember", "room_log", "blackboard", "ask_user"],
  usesBlackboard: true,
}
const shop = (spec: VillageSpec = {}) => makeVillage({ servants: { luna }, ...spec })
const lastPrompt = (village) => JSON.stringify(village.chats.at(-1).body)
const as = (token: string) => ({ authorization: `Bearer ${token}` })

const filesWith = (dir: string, mark: string): Array<string> =>
  fs
    .readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => fs.readFileSync(file).includes(mark))

async function erase(daemon, route: string, headers = {}) {
  const response = await daemon.fetch(route, undefined, { method: "DELETE", headers })
  return { status: response.status, body: await response.json() }
}

test("what is remembered for a customer is in their later prompts alone, whichever way they come", async () => {
  const village = await shop({
    files: { "rows.csv": "\uFEFFid;Customer ;message\r\n1;bob;from bob\r\n2; ann ;from ann\r\n3;;from nobody\r\n" },
  })
  const run = async (...args) => (await village.cli("run", "--json", ...args)).json
  expect((await run("--customer", "ann", "remember IBAN-ANN")).answer).toBe("Remembered.")
  expect((await run("--customer", "ann", "remember IBAN-ANN")).answer).toBe("You already remember that.")
  expect(village.chats.at(-1).system).toMatch(/\n\nWhat you remember of this user:\n- IBAN-ANN$/)
  expect(village.exists("agents/luna/Memory.md")).toBe(false)

  await run("remember We close at six")
  expect(village.read("agents/luna/Memory.md")).toBe("- We close at six\n")
  await village.cli("batch", "rows.csv")
  await village.library(`const village = await openVillage(".")
    for (const customer of ["ann", "bob"]) await village.run("from library " + customer, { customer })
    await village.close()`)
  const sent = village.chats.filter(({ message }) => message.includes("from "))
  const knows = Object.fromEntries(sent.map(({ message, system }) => [/from .*/.exec(message), /IBAN/.test(system)]))
  expect(knows).toEqual({
    "from ann": true,
    "from bob": false,
    "from nobody": false,
    "from library ann": true,
    "from library bob": false,
  })
  expect(sent.every(({ system }) => system.includes("We close at six"))).toBe(true)

  const blank = await village.cli("run", "--customer", " ", "remember x")
  expect([blank.code, blank.stderr]).toEqual([2, expect.stringContaining("`customer` is blank")])
})

test("customers who give the same conversation name share nothing, and each goes on with their own", async () => {
  const village = await shop()
  const daemon = await serve(village)
  const ask = (message, customer?, conversation = "room") => daemon.ask(message, { customer, conversation })
  expect((await ask("note SECRET-ANN", "ann")).conversation).toBe("room")
  const bobs = await ask("look SECRET-BOB", "bob")
  expect(bobs.conversation).toMatch(/^room~\w{12}$/)
  expect(lastPrompt(village)).not.toContain("SECRET-ANN")
  expect((await ask("look", "ann")).answer).toContain("SECRET-ANN")
  expect(lastPrompt(village)).not.toContain("SECRET-BOB")

  // With no customer, a message goes on with the conversation, and so is for its customer.
  await ask("remember LATER-ANN")
  expect(village.exists("agents/luna/Memory.md")).toBe(false)
  await ask("hello", "ann", "another")
  expect(lastPrompt(village)).toContain("LATER-ANN")

  await village.cli("conversation", "fork", "room", "copy")
  await ask("look", "bob", "copy")
  expect(lastPrompt(village)).not.toContain("SECRET-ANN")
  await ask("hello", undefined, "lobby")
  await ask("note SECRET-ANN", "ann", "lobby")
  await ask("look", undefined, "lobby")
  expect(lastPrompt(village)).not.toContain("SECRET-ANN")

  await erase(daemon, "/v1/customers/ann")
  expect((await ask("look", "bob")).conversation).toBe(bobs.conversation)
  expect(lastPrompt(village)).toContain("SECRET-BOB")

  const together = await Promise.all(["c", "d", "e", "f"].map((customer) => ask("hello", customer, "rush")))
  expect(new Set(together.map(({ conversation }) => conversation)).size).toBe(4)
})

test("an OpenAI client's `user` is its customer, and keeps what it had said when it is set apart", async () => {
  const village = await shop()
  const daemon = await serve(village)
  const chat = (user, ...said) =>
    daemon.call("/v1/chat/completions", {
      model: "luna",
      user,
      metadata: { conversation: "room" },
      messages: said.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
    })
  await chat("ann", "remember SECRET-ANN")
  await chat("bob", "EARLIER-BOB", "Yes?", "hello")
  expect(lastPrompt(village)).toContain("EARLIER-BOB")
  expect(lastPrompt(village)).not.toContain("SECRET-ANN")

  const { id } = (await daemon.call("/v1/responses", { model: "luna", input: "BEFORE-SIGNING-IN" })).body
  await daemon.call("/v1/responses", { model: "luna", input: "hello", user: "ann", previous_response_id: id })
  expect(lastPrompt(village)).toMatch(/SECRET-ANN.*BEFORE-SIGNING-IN/)
})

test("forgetting a customer takes the snapshots of their requests, and the notices that were never delivered", async () => {
  const receiver = await listen(createServer((_, response) => response.writeHead(503).end()))
  const village = await makeVillage({
    servants: { luna: { workDir: "work", script: passOn("file", { op: "write", path: "a.txt", content: "ANNMARK" }) } },
    world: { notify: [{ url: `http://127.0.0.1:${receiver}`, secretEnv: "NOTICE_SECRET" }] },
    files: { "work/.keep": "" },
    env: { NOTICE_SECRET: `whsec_${btoa("x".repeat(32))}` },
  })
  const daemon = await serve(village)
  const { request } = await daemon.ask("ANNMARK", { customer: "ann" })
  expect(await (await daemon.fetch(`/v1/requests/${request}/diff`)).text()).toContain("+ANNMARK")
  await erase(daemon, "/v1/customers/ann")
  expect(filesWith(village.dir, "ANNMARK")).toEqual([path.join(village.dir, "work/a.txt")])
})

test("a turn that is resumed after a kill sees the memories that it began with, and keeps a note once", async () => {
  let isKilled = false
  const script: Script = (call) =>
    !isKilled && call.results.length > 0 && call.message.includes("SECOND") ? hang() : obedient(call)
  const village = await shop({ servants: { luna: { ...luna, script } } })
  await village.cli("run", "--customer", "ann", "remember FIRST")
  const running = village.start(["run", "--customer", "ann", "remember SECOND"])
  await until(() => village.chats.length === 4)
  running.child.kill("SIGKILL")
  await running.done
  isKilled = true
  await village.cli("run", "--customer", "ann", "remember THIRD")
  await village.cli("resume")
  expect(village.chats.at(-1).body.messages).toEqual(village.chats[3].body.messages)
  await village.cli("run", "--customer", "ann", "hello")
  expect(village.chats.at(-1).system).toMatch(/user:\n- FIRST\n- SECOND\n- THIRD$/)
})

test.each(["command", "daemon"])(
  "the %s forgets every byte of a customer while a daemon runs their requests",
  async (by) => {
    const village = await shop()
    const daemon = await serve(village)
    const customer = `ANNMARK/${"x".repeat(120)}@example.com`
    const ann = { customer, conversation: "ANNMARK-room" }
    const attached = Buffer.from("ANNMARK in a file ".repeat(50)).toString("base64")
    await daemon.ask("remember BOBMARK", { customer: "bob", conversation: "bobs" })
    const { request: killed } = await daemon.ask("remember ANNMARK", { customer })
    await daemon.ask(`note ${"ANNMARK ".repeat(200)}`, { ...ann, attachments: [{ name: "a.txt", data: attached }] })
    await daemon.ask("ANNMARK with no customer", { conversation: ann.conversation })
    await village.cli("conversation", "fork", ann.conversation, "copy")
    expect((await daemon.ask("ask ANNMARK", ann)).waitingFor).toHaveLength(1)
    const running = await daemon.submit("hang ANNMARK", { customer })
    await until(() => village.chats.at(-1).message.includes("hang"))
    await daemon.call(`/v1/requests/${running}/messages`, { message: "hang ANNMARK again" })

    village.write(`.village/tmp/${killed}/output.txt`, "ANNMARK, left by a process that died as its request ended")

    const forgotten =
      by === "command"
        ? (await village.cli("forget", customer, "--json")).json
        : (await erase(daemon, `/v1/customers/${encodeURIComponent(customer)}`)).body
    expect(forgotten).toEqual({ customer, conversations: 4, requests: 6, memories: 1, cases: 0, namesakes: [] })
    expect([...filesWith(village.dir, "ANNMARK"), ...filesWith(village.dir, attached.slice(0, 40))]).toEqual([])
    expect((await daemon.call("/v1/inbox")).body.items).toEqual([])
    expect((await daemon.call("/v1/requests")).body.requests.map(({ message }) => message)).toEqual([
      "remember BOBMARK",
    ])
    expect((await erase(daemon, `/v1/customers/${encodeURIComponent(customer)}`)).status).toBe(404)

    await daemon.ask("look", { customer, conversation: "copy" })
    expect(lastPrompt(village)).not.toContain("MARK")
    await daemon.ask("hello", { customer: "bob" })
    expect(lastPrompt(village)).toContain("BOBMARK")
  },
)

test("forgetting a customer takes their labels, their cases and what was fitted to those", async () => {
  const env = await withoutHub()
  const CASES = "judges/desk/cases.jsonl"
  const mine = '{ "message": "Mine", "expect": { "to": ["ix"] } }\n'
  const village = await makeVillage(
    desk({
      judges: { desk: `[learning]\nprecision = 0.95\nask = "decisionModel"\n\n${DESK}` },
      world: { reception: "desk" },
      files: { [CASES]: mine },
      env,
    }),
  )
  const { request } = (await village.cli("run", "--json", "--customer", "ann", "ANNMARK is down")).json
  await village.cli("run", "--customer", "bob", "Refund me")
  await village.cli("judge", "case", "desk", request, "--expect", "zari")
  expect(village.read(CASES)).toContain("ANNMARK")
  fs.mkdirSync(`${env.VILLAGE_CACHE_DIR}/classifiers`, { recursive: true })
  fs.writeFileSync(`${env.VILLAGE_CACHE_DIR}/classifiers/fitted`, "ANNMARK")

  expect((await village.cli("forget", "ann")).stderr).toContain("requests: 1, memories: 0, cases: 1")
  expect(village.read(CASES)).toBe(mine)
  expect([...filesWith(village.dir, "ANNMARK"), ...filesWith(env.VILLAGE_CACHE_DIR, "ANNMARK")]).toEqual([])
  const lessons = await village.cli("judge", "cases", "desk")
  expect(lessons.jsonLines).toMatchObject([{ message: "Refund me", customer: "bob" }])
  const again = await village.cli("forget", "ann")
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining("there is no customer `ann`")])
})

test("a caller's customers are its own to remember and forget, and with none it remembers for one conversation", async () => {
  const village = await makeVillage(withCallers({ servants: { luna } }))
  const daemon = await serve(village)
  const ask = (token, message, more) => daemon.call("/v1/requests", { message, wait: true, ...more }, as(token))
  await ask(TOKENS.shop, "remember NOBODYS", { conversation: "one" })
  expect(village.exists("agents/luna/Memory.md")).toBe(false)
  await ask(TOKENS.shop, "hello", { conversation: "one" })
  expect(village.chats.at(-1).system).toContain("NOBODYS")
  await ask(TOKENS.shop, "remember SHOPS-42", { customer: "42" })
  expect(lastPrompt(village)).not.toContain("NOBODYS")
  await ask(TOKENS.blog, "remember BLOGS-42", { customer: "42" })
  expect(lastPrompt(village)).not.toContain("SHOPS-42")

  expect((await erase(daemon, "/v1/conversations/one", as(TOKENS.blog))).status).toBe(404)
  expect((await erase(daemon, "/v1/conversations/one", as(TOKENS.shop))).body).toEqual({ conversation: "one" })
  expect(filesWith(village.dir, "NOBODYS")).toEqual([])

  expect((await village.cli("forget", "42")).stderr).toContain("caller:blog/42, caller:shop/42")
  expect((await erase(daemon, "/v1/customers/42", as(TOKENS.shop))).body).toMatchObject({ customer: "42", memories: 1 })
  await daemon.ask("hello", { customer: "42" })
  expect((await erase(daemon, "/v1/customers/42")).body.namesakes).toEqual(["caller:blog/42"])
  // A repeat, as of a call whose answer was lost, must not go on to the blog's.
  expect((await erase(daemon, "/v1/customers/42")).status).toBe(404)
  await ask(TOKENS.blog, "hello", { customer: "42" })
  expect(lastPrompt(village)).toContain("BLOGS-42")

  await ask(TOKENS.shop, "hello", { customer: "ann" })
  expect((await village.cli("forget", "ann", "--json")).json.customer).toBe("caller:shop/ann")
})

test("a conversation is deleted over the API once nothing in it is at work", async () => {
  const village = await shop()
  const daemon = await serve(village)
  await daemon.ask("ask ROOMMARK", { conversation: "a/b" })
  const running = await daemon.submit("hang ROOMMARK", { conversation: "busy" })
  expect((await erase(daemon, "/v1/conversations/busy")).status).toBe(409)
  await daemon.call(`/v1/requests/${running}/cancel`, {})
  for (const name of ["busy", "a%2Fb"]) expect((await erase(daemon, `/v1/conversations/${name}`)).status).toBe(200)
  expect(filesWith(village.dir, "ROOMMARK")).toEqual([])
  expect((await erase(daemon, "/v1/conversations/busy")).status).toBe(404)
})

test("what is remembered in a hook's request for no customer stays in its conversation", async () => {
  const hook = { id: "in", verify: "github", secretEnv: "HOOK_SECRET", message: "{{text}}", conversation: "{{in}}" }
  const village = await shop({ files: { "hooks.json": JSON.stringify([hook]), ".env": `HOOK_SECRET=${SECRET}\n` } })
  const daemon = await serve(village)
  async function knows(text: string, conversation: string) {
    const { body } = await deliver(daemon, "in", signed("github", { text, in: conversation }))
    await (await daemon.fetch(`/v1/requests/${body.request}/events`)).text()
    return /IBAN/.test(village.chats.at(-1).system)
  }
  await knows("remember IBAN-ANN", "first")
  expect([await knows("hello", "first"), await knows("hello", "second")]).toEqual([true, false])
  expect(village.exists("agents/luna/Memory.md")).toBe(false)
})

test.for([
  ["rows.csv", "Customer,message\n,remember IBAN-ANN\nbob,hello\n"],
  ["null.jsonl", '{"customer":null,"message":"remember IBAN-ANN"}\n{"customer":"bob","message":"hello"}\n'],
  ["missing.jsonl", '{"customer":"bob","message":"hello"}\n{"message":"remember IBAN-ANN"}\n'],
])("what is remembered in a row whose customer is blank reaches nobody else: %s", async ([file, rows]) => {
  const village = await shop({ files: { [file]: rows } })
  expect((await village.cli("batch", file)).stdout).toContain("Remembered.")
  await village.cli("run", "--customer", "bob", "hello")
  expect(lastPrompt(village)).not.toContain("IBAN")
})

test("the AI SDK does not send a request again that failed, or whose customer was forgotten", async () => {
  const village = await shop({ servants: { luna, broken: { script: () => respond(400, {}) } } })
  const daemon = await serve(village)
  const provider = createOpenAI({ baseURL: `${daemon.url}/v1`, apiKey: TOKEN })
  const providerOptions = { openai: { user: "ann" } }
  const waiting = generateText({ model: provider("luna"), prompt: "hang IBAN-ANN", providerOptions }).catch(
    (error) => error,
  )
  await until(() => village.chats.length === 1)
  await erase(daemon, "/v1/customers/ann")
  expect(await waiting).toMatchObject({ statusCode: 422, data: { error: { code: "cancelled" } } })
  expect(filesWith(village.dir, "IBAN-ANN")).toEqual([])

  const failed = generateText({ model: provider.chat("broken"), prompt: "hello" })
  await expect(failed).rejects.toMatchObject({ statusCode: 422, data: { error: { code: "failed" } } })
  expect(village.chats).toHaveLength(2)
})
