import { once } from "node:events"
import { request as httpRequest } from "node:http"
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { deliver, SECRET, signed } from "./support/hooks.ts"
import { callTool, passOn } from "./support/replies.ts"
import { linesOf, makeVillage, type VillageSpec } from "./support/village.ts"

const KINDS = ["github", "slack", "standard", "token"] as const
const OTHER_SECRET = `whsec_${btoa("some other secret")}`
const MIB = 1024 * 1024

const hook = (id: string, more = {}) => ({
  id,
  verify: "token",
  secretEnv: "HOOK_SECRET",
  message: "{{text}}",
  ...more,
})
const ONE_OF_EACH = KINDS.map((verify) => hook(verify, { verify }))
const node = (source: string) => [process.execPath, "-e", source]
const record = node('fs.appendFileSync("results", fs.readFileSync(0))')

async function villageWith(hooks: Array<object>, spec: VillageSpec = {}) {
  const files = { "hooks.json": hooks, ".env": `HOOK_SECRET=${SECRET}`, ...spec.files }
  const village = await makeVillage({ ...spec, files })
  const lines = (file: string) => (village.exists(file) ? village.read(file) : "").split("\n").slice(0, -1)
  return { ...village, lines }
}

async function served(hooks: Array<object>, spec?: VillageSpec, args: Array<string> = []) {
  const village = await villageWith(hooks, spec)
  const daemon = await serve(village, ["--log", ...args])
  /** The messages of all the requests that are stored, oldest first. */
  const stored = async () => (await daemon.call("/v1/requests")).body.requests.map(({ message }) => message).reverse()
  const send = (id: string, payload: object | string) => deliver(daemon, id, signed("token", payload))
  return { village, daemon, stored, send }
}

describe("a delivery", () => {
  test("is stored before it is answered, and taken once however often it comes", async () => {
    const { daemon, stored } = await served(ONE_OF_EACH)
    for (const verify of KINDS) {
      const payload = { text: `${verify} ☃`, event_id: "Ev1" }
      const again = (ageSecs: number) => deliver(daemon, verify, signed(verify, payload, { id: "one", ageSecs }))
      const answers = [...(await Promise.all([0, 1, 2].map(again))), await again(200)]
      const [first] = answers
      expect(first).toEqual(
        verify === "slack" ? { status: 200, body: "" } : { status: 202, body: { request: expect.any(String) } },
      )
      expect(answers).toEqual([first, first, first, first])
    }
    expect(await stored()).toEqual(KINDS.map((verify) => `${verify} ☃`))
  })

  test("that comes again does not bring back a customer who was forgotten, as a request or as an answer", async () => {
    const luna = { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which?" }) }
    const anns = { customer: "ann", conversation: "{{room}}" }
    const hooks = [hook("plain", anns), hook("told", { ...anns, onResult: record })]
    const { village, daemon, stored } = await served(hooks, { servants: { luna } })
    for (const { id } of hooks) {
      const [first, answer] = ["one", "two"].map((text) => signed("token", { text, room: id }))
      const { request } = (await deliver(daemon, id, first)).body
      await until(async () => (await daemon.call(`/v1/requests/${request}`)).body.waitingFor)
      expect((await deliver(daemon, id, answer)).body).toEqual({ request })
      await daemon.ended(request)
      expect((await village.cli("forget", "ann")).code).toBe(0)
      for (const again of [first, answer]) expect(await deliver(daemon, id, again)).toEqual({ status: 202, body: {} })
    }
    expect(await stored()).toEqual([])
  })

  test("is refused with nothing stored if it is forged, altered, stale or too large", async () => {
    const { village, daemon, stored } = await served(
      ONE_OF_EACH.map((entry) => ({ ...entry, before: node('fs.writeFileSync("ran", "")') })),
    )
    const payload = { text: "pay", type: "url_verification", challenge: "c" }
    for (const verify of KINDS) {
      const good = signed(verify, payload)
      const bad = [signed(verify, payload, { secret: OTHER_SECRET }), { body: good.body, headers: {} }]
      if (verify !== "token") bad.push({ ...good, body: JSON.stringify(payload) })
      if (verify === "standard") bad.push({ ...good, headers: { ...good.headers, "webhook-id": "another" } })
      if (verify === "slack" || verify === "standard")
        bad.push(...[400, -400, NaN].map((ageSecs) => signed(verify, payload, { ageSecs })))
      for (const delivery of bad) {
        const answer = await deliver(daemon, verify, delivery)
        expect(answer).toMatchObject({ status: 401, body: { error: { code: "invalid_signature" } } })
      }
    }
    const asOwner = await daemon.call("/hooks/token", payload)
    expect(asOwner.status).toBe(401)

    const { body, headers } = signed("github", { text: "big", padding: "x".repeat(8 * MIB) })
    expect((await deliver(daemon, "github", { body, headers })).status).toBe(413)
    const inChunks = { method: "POST", headers, body: new Blob([body]).stream(), duplex: "half" }
    expect((await fetch(`${daemon.url}/hooks/github`, inChunks)).status).toBe(413)
    expect([await stored(), village.exists("ran")]).toEqual([[], false])
  })

  test("from GitHub may be a form, is no new one under a new id, and starts nothing if it is a ping", async () => {
    const { daemon, stored } = await served([hook("gh", { verify: "github", message: "Look: {{issue.title}}" })])
    const ping = signed("github", { zen: "Keep it simple.", hook_id: 1 })
    expect((await deliver(daemon, "gh", ping, { "x-github-event": "ping" })).status).toBe(200)
    expect((await deliver(daemon, "gh", ping, { "x-github-event": "issues" })).status).toBe(200)
    const form = new URLSearchParams({ payload: JSON.stringify({ issue: { title: "a & b + c" } }) })
    for (const id of ["first", "second"]) await deliver(daemon, "gh", signed("github", form, { id }))
    expect(await stored()).toEqual(["Look: a & b + c"])
  })

  test("from Slack may be a challenge, a command or a click, and the app's own message starts nothing", async () => {
    const message = "{{text}}{{event.text}}{{actions.0.value}}"
    const { daemon, stored } = await served([hook("slack", { verify: "slack", message })])
    const send = (payload: object) => deliver(daemon, "slack", signed("slack", payload))
    const authorizations = [{ user_id: "UBOT", is_bot: true }]
    const from = (user: string) => ({ event_id: user, event: { type: "message", user, text: user }, authorizations })

    expect(await send({ type: "url_verification", challenge: "3eZ" })).toEqual({
      status: 200,
      body: { challenge: "3eZ" },
    })
    for (const payload of [
      new URLSearchParams({ ssl_check: "1" }),
      { type: "app_rate_limited" },
      new URLSearchParams({ command: "/ask", text: "again", trigger_id: "1" }),
      new URLSearchParams({ command: "/ask", text: "again", trigger_id: "2" }),
      new URLSearchParams({ payload: JSON.stringify({ actions: [{ value: "clicked" }] }) }),
      from("UBOT"),
      from("UANN"),
    ])
      expect((await send(payload)).status).toBe(200)
    expect(await stored()).toEqual(["again", "again", "clicked", "UANN"])
  })

  test("may have several standard signatures, and with a token and no key is always a new one", async () => {
    const { daemon, stored } = await served(ONE_OF_EACH)
    const delivery = signed("standard", { text: "rotated" })
    const signatures = `v1a,AAAA v1,${btoa("old")} ${delivery.headers["webhook-signature"]}`
    await deliver(daemon, "standard", delivery, { "webhook-signature": signatures })
    const bare = { body: '{"text": "alarm"}', headers: { authorization: `Bearer ${SECRET}` } }
    await deliver(daemon, "token", bare)
    await deliver(daemon, "token", bare, { "content-type": "application/x-www-form-urlencoded" })
    expect(await stored()).toEqual(["rotated", "alarm", "alarm"])
  })

  test("comes through a proxy by a name that the other routes refuse", async () => {
    const { daemon } = await served([hook("in")])
    const { body, headers } = signed("token", { text: "hello" })
    async function statusOf(path: string) {
      const call = httpRequest(daemon.url, { path, method: "POST", headers: { ...headers, host: "hooks.example.com" } })
      const [response] = await once(call.end(body), "response")
      return response.resume().statusCode
    }
    const paths = ["/hooks/in", "/hooks/none", "/v1/requests", "/hooks/../v1/requests"]
    expect(await Promise.all(paths.map(statusOf))).toEqual([202, 404, 403, 403])
  })

  test("answers the question that is open in its conversation, and the result is passed on once", async () => {
    const script = ({ results }) => results[0] ?? callTool("ask_user", { question: "Which order?" })
    const { village, daemon, send } = await served([hook("chat", { conversation: "c", onResult: record })], {
      servants: { luna: { script, enabledTools: ["ask_user"] } },
    })
    await send("chat", { text: "refund" })
    await until(async () => (await daemon.call("/v1/inbox")).body.items.length)
    await send("chat", { text: "order 7" })
    await until(() => village.lines("results").length)
    daemon.child.kill("SIGTERM")
    await daemon.done
    expect(village.lines("results").map(JSON.parse)).toMatchObject([{ answer: expect.stringContaining("order 7") }])
  })
})

describe("a template", () => {
  test("takes values as text, and reads nothing in them", async () => {
    const message = "{{ a }}|{{b.0.c}}|{{id}}|{{b}}|{{no}}|{{nil}}|{{a.length}}{{constructor}}{{none.deeper}}|"
    const { send, stored } = await served([hook("in", { message })])
    await send(
      "in",
      '{"a": "{{id}} $& $(id) \\"<b>", "b": [{"c": 0}], "id": 12345678901234567890, "no": false, "nil": null}',
    )
    expect(await stored()).toEqual(['{{id}} $& $(id) "<b>|0|12345678901234567890|[{"c":0}]|false|||'])
  })

  test("names the conversation, the customer and the facts, and a missing value joins no strangers", async () => {
    const judge =
      '[facts.amount]\ntype = "number"\n[[rules]]\nwhen = "amount > 100"\nto = ["ix"]\n[otherwise]\nto = ["luna"]'
    const keys = { to: "desk", conversation: "t-{{ticket}}", customer: "{{who}}", facts: { amount: "{{sum}}" } }
    const script = ({ results, message }) => results[0] ?? callTool("remember", { note: message })
    const { village, daemon, send } = await served([hook("in", keys)], {
      servants: { luna: { script, enabledTools: ["remember"] }, ix: {} },
      judges: { desk: judge },
    })
    const result = async (payload: object) => daemon.ended((await send("in", payload)).body.request)
    expect(await result({ text: "big", ticket: 7, who: "ann", sum: 500 })).toMatchObject({
      conversation: "t-7",
      routes: [{ to: ["ix"] }],
    })
    const { request } = await result({ text: "small", ticket: 8, who: "bob", sum: "5" })
    await village.cli("forget", "bob")
    expect((await daemon.call(`/v1/requests/${request}`)).status).toBe(404)

    const [one, other] = [await result({ text: "IBAN 1", sum: 1 }), await result({ text: "hello", sum: 1 })]
    expect(one.conversation).not.toBe(other.conversation)
    expect(JSON.stringify(village.chats.at(-1)?.body)).not.toContain("IBAN")

    for (const payload of [{ text: "x", sum: "lots" }, { text: "x", who: "caller:shop/ann" }, {}, "not JSON"])
      expect((await send("in", payload)).status).toBe(400)
  })
})

describe("a hook's commands", () => {
  test("add to the message or call it off, run once for a repeat, and get no secret", async () => {
    const before = node(`const text = fs.readFileSync(0, "utf8"); fs.appendFileSync("seen", text + "\\n")
      console.log(JSON.stringify(process.env)); process.exitCode = { go: 0, skip: 1, fail: 7 }[text]`)
    const { village, daemon, stored } = await served([hook("in", { before, onResult: record })])
    const outcomes = () => linesOf(daemon.output.stderr, "hook").map((line) => /outcome=(\w+)/.exec(line)?.[1])
    for (const [count, text] of ["skip", "skip", "fail", "fail", "go", "go"].entries()) {
      await deliver(daemon, "in", signed("token", { text }, { id: text }))
      await until(() => outcomes().length > count)
    }
    await until(() => village.lines("results").length)

    expect(outcomes()).toEqual(["called_off", "repeat", "not_sent", "not_sent", "sent", "repeat"])
    expect(village.lines("seen")).toEqual(["skip", "fail", "fail", "go"])
    expect(await stored()).toHaveLength(1)
    expect(village.chats[0]?.message).toMatch(/go\n\n.*"VILLAGE_HOOK":"in"/)
    expect(village.lines("results").map(JSON.parse)).toMatchObject([{ hook: "in", status: "answered" }])
    expect(daemon.output.stderr).toContain("exited with 7")
    expect(JSON.stringify([village.chats, daemon.output])).not.toContain(SECRET.slice(6))
  })

  const waitsForGo = node(`const text = fs.readFileSync(0, "utf8"); fs.appendFileSync("seen", text + "\\n")
    const timer = setInterval(() => (text !== "slow" || fs.existsSync("go")) && clearInterval(timer), 20)`)

  test("keep no sender waiting, and a delivery whose `before` a kill cut short is sent in its order", async () => {
    const { village, daemon, send } = await served([
      hook("in", { conversation: "c", before: waitsForGo, onResult: record }),
    ])
    for (const text of ["slow", "quick"]) expect(await send("in", { text })).toEqual({ status: 202, body: {} })
    await until(() => village.lines("seen").length)
    daemon.child.kill("SIGKILL")
    village.write("go", "")
    await daemon.done
    await serve(village)
    await until(() => village.lines("results").length === 2)
    expect(village.chats.map(({ message }) => /slow|quick/.exec(message)?.[0])).toEqual(["slow", "quick"])
  })

  test("send nothing for a customer who is forgotten meanwhile", async () => {
    const { village, send, stored } = await served([
      hook("in", { conversation: "c", customer: "{{who}}", before: waitsForGo }),
    ])
    await send("in", { text: "slow", who: "ann" })
    expect((await village.cli("forget", "ann")).code).toBe(0)
    village.write("go", "")
    await send("in", { text: "next", who: "bob" })
    await until(() => village.chats.length)
    expect(await stored()).toEqual(["next"])
  })

  test("hold a delivery until a full daemon has room, where a hook with none is refused", async () => {
    const reply = Promise.withResolvers<string>()
    const { village, daemon, send } = await served(
      [hook("plain"), hook("held", { before: waitsForGo, onResult: record })],
      { servants: { luna: { script: () => reply.promise } } },
      ["--max-requests", "1"],
    )
    await daemon.submit("first")
    expect((await send("plain", { text: "no room" })).status).toBe(429)
    expect((await send("held", { text: "later" })).status).toBe(202)
    reply.resolve("done")
    await until(() => village.lines("results").length)
    expect([village.lines("seen"), village.chats.length]).toEqual([["later"], 2])
  })
})

describe("hooks.json", () => {
  test("is reloaded, keeps its last good version, and serves nothing without a secret", async () => {
    const { village, daemon, send, stored } = await served([])
    const statusAfter = async (content: object | string, text: string) => {
      village.write("hooks.json", content)
      return (await send("in", { text })).status
    }
    expect(await statusAfter([], "none")).toBe(404)
    expect(await statusAfter({ hooks: [hook("in")] }, "added")).toBe(202)
    expect(await statusAfter("[{", "broken")).toBe(202)
    expect(await statusAfter([hook("in", { enabled: false })], "off")).toBe(404)
    expect(await statusAfter([hook("in", { secretEnv: "NEW_SECRET" })], "unset")).toBe(503)
    await until(() => daemon.output.stderr.includes("NEW_SECRET is not set"))
    village.write(".env", `NEW_SECRET=${SECRET}`)
    await until(async () => (await send("in", { text: "set" })).status === 202)
    expect(await stored()).toEqual(["added", "broken", "set"])
  })

  test.each([
    [{ verify: undefined }, "verify"],
    [{ verify: "gitlab" }, "github"],
    [{ to: "lunar" }, "did you mean `luna`?"],
    [{ message: "{{issue.title}" }, "begins no placeholder"],
    [{ customer: "{sender.id}" }, "would be the same for every delivery"],
    [{ facts: { amount: "{{sum}}" } }, "no judge declares the fact `amount`"],
    [{ before: "ls -l" }, "no shell reads it"],
    [{ secretEnv: SECRET }, "seems to hold a key"],
  ])("with %j fails `check`, which says %j", async (keys, message) => {
    const { code, stderr } = await (await villageWith([hook("in", keys)])).cli("check")
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
    expect(stderr).toContain("hooks.json")
    expect(stderr).not.toContain(SECRET)
  })

  test("keeps its secrets from a servant whose `env` names them", async () => {
    const command = node("console.log(process.env.HOOK_SECRET, process.env.MODE)")
    const village = await villageWith([hook("in")], {
      servants: { luna: { command, sandbox: false, env: ["HOOK_SECRET", "MODE"] } },
      env: { MODE: "fast" },
    })
    expect((await village.cli("run", "--json", "go")).json.answer.trim()).toBe("undefined fast")
  })

  test("has a schema for editors, and no servant can write it", async () => {
    const script = ({ results }) => results[0] ?? callTool("file", { op: "write", path: "hooks.json", content: "[]" })
    const village = await villageWith([hook("in")], { servants: { luna: { script, workDir: "." } } })
    await village.cli("run", "go")
    expect(village.chats).toHaveLength(2)
    expect(JSON.parse(village.read("hooks.json"))).toEqual([hook("in")])
    const { json } = await village.cli("schema", "hooks")
    expect(json.anyOf[0].items.required).toEqual(["id", "message", "verify", "secretEnv"])
  })
})
