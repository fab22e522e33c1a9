// People and questions, as each interface shows them.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import OpenAI from "openai"
import { describe, expect, onTestFinished, test } from "vitest"
import { until } from "./support/command.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { passOn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const DESK = `[facts.amount]
type = "number"
default = 0

[[rules]]
when = "amount > 1000"
to = ["duty"]

[[rules]]
when = "amount > 100"
to = ["luna"]
then = ["duty"]

[otherwise]
to = ["luna"]
`

const support = ({ duty = {}, files = {} } = {}) =>
  makeVillage({
    servants: {
      luna: {},
      cars: { enabledTools: ["ask_user"], script: passOn("ask_user", { question: "Which town?" }) },
    },
    judges: { desk: DESK },
    world: { people: [{ id: "duty", name: "Duty desk", ...duty }] },
    files,
  })
const itemsIn = async (village) => (await village.cli("inbox", "--json")).json.items

describe("on the command line", () => {
  test("an item shows why it came and the conversation so far, as text, and its answer is printed", async () => {
    const village = await support()
    const run = (...args) => village.cli("run", "--to", "desk", "--conversation", "c", ...args)
    await run("Hello")
    const waiting = await run("--fact", "amount=1500", "Refund\u001b[2J me\nWhy           forged")
    expect(waiting).toMatchObject({ code: 5, stdout: "", stderr: expect.stringContaining("Duty desk (duty)") })
    const [{ id }] = await itemsIn(village)

    expect((await village.cli("inbox")).stdout).toMatch(
      /message for duty {2}waiting \d+ s\n {2}desk, rule 1: amount > 1000\n/,
    )
    const { stdout } = await village.cli("inbox", "show", id)
    expect(stdout).toMatch(/amount=1500[^]*│ Hello[^]*│ luna answers[^]*│ Refund�\[2J me\n {2}│ Why +forged/)

    for (const wrong of [
      ["accept", id],
      ["forward", id, "lunar"],
      ["answer", "nothing", "x"],
      ["--to", "dutty"],
    ])
      expect((await village.cli("inbox", ...wrong)).code, wrong.join()).toBe(2)
    expect(await village.cli("inbox", "answer", id, "Refunded.")).toMatchObject({ code: 0, stdout: "Refunded.\n" })
    expect(await village.cli("inbox", "answer", id, "Again")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("settled already"),
    })
  })

  test("a draft is accepted, and a message is forwarded", async () => {
    const village = await support()
    const { json } = await village.cli("run", "--json", "--to", "desk", "--fact", "amount=500", "Refund")
    expect(json).toMatchObject({ status: "running", answer: "", waitingFor: [{ to: "duty" }] })
    await village.cli("run", "--to", "duty", "Hello")
    const first = (await village.cli("inbox", "--json", "--limit", "1")).json
    const second = (await village.cli("inbox", "--json", "--after", first.next)).json
    expect(second.next).toBeNull()
    expect((await village.cli("inbox", "accept", first.items[0].id)).stdout).toBe("luna answers\n")
    expect((await village.cli("inbox", "forward", second.items[0].id, "luna", "--json")).json.from).toBe("luna")
  })

  test("with no daemon, the list shows a message with the person that its timeout gave it to", async () => {
    const people = [{ id: "duty", timeoutSecs: 1, onTimeout: "boss" }, { id: "boss" }]
    const village = await makeVillage({ servants: { luna: {} }, world: { people } })
    await village.cli("run", "--to", "duty", "Refund")
    let items
    await until(async () => (items = await itemsIn(village))[0]?.to !== "duty")
    expect(items).toMatchObject([{ to: "boss", text: "Refund" }])
  })

  test("a shell without the keys loses no request, and settles what needs none or what a daemon will run", async () => {
    const village = await makeVillage({
      servants: { luna: { connectedAgents: ["duty"], script: passOn("ask_duty", { message: "May I?" }) }, ix: {} },
      world: { people: [{ id: "duty" }] },
      model: { apiKeyEnv: "MODEL_KEY" },
      env: { MODEL_KEY: "key" },
    })
    const keyless = (...args) => village.start(["inbox", ...args], { env: { MODEL_KEY: "" } }).done
    for (const to of ["luna", "duty"]) await village.cli("run", "--to", to, "Refund")
    const [asked, direct] = await itemsIn(village)
    expect(await keyless("answer", asked.id, "Yes")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/still waits[^]*MODEL_KEY/),
    })
    expect(await keyless("answer", direct.id, "Paid.")).toMatchObject({ code: 0, stdout: "Paid.\n" })

    const daemon = await serve(village)
    expect((await keyless("forward", asked.id, "ix")).code).toBe(0)
    expect((await daemon.ended(asked.request)).answer).toBe("ix answers")
  })

  test("`resume` without the keys leaves a request that has timed out, for a shell that has them", async () => {
    const village = await makeVillage({
      servants: { luna: {} },
      world: { people: [{ id: "duty", timeoutSecs: 1, onTimeout: "luna" }] },
      model: { apiKeyEnv: "MODEL_KEY" },
      env: { MODEL_KEY: "key" },
    })
    await village.cli("run", "--to", "duty", "Refund")
    await until(async () => (await itemsIn(village)).length === 0)
    const keyless = await village.start(["resume"], { env: { MODEL_KEY: "" } }).done
    expect(keyless.stderr).toMatch(/is left as it is[^]*MODEL_KEY/)
    expect((await village.cli("resume")).stdout).toBe("luna answers\n")
  })

  test("a person can open what is attached to their message", async () => {
    const village = await support({ files: { "receipt.txt": "Paid 40" } })
    await village.cli("run", "--to", "duty", "--attach", "receipt.txt", "Refund")
    const [{ id }] = await itemsIn(village)
    await village.cli("inbox", "show", id, "--save", "files")
    expect(village.read(`files/${id}-receipt.txt`)).toBe("Paid 40")
    const { body } = await (await serve(village)).call(`/v1/inbox/${id}/attachments`)
    expect(body).toEqual({ attachments: [{ name: "receipt.txt", data: btoa("Paid 40") }] })
  })

  test("a conversation shows the questions that the user answered, and what it still waits for", async () => {
    const village = await support()
    const run = (to, message) => village.cli("run", "--conversation", "c", "--to", to, message)
    await run("cars", "A car")
    await run("cars", "Lyon")
    await run("duty", "Refund")
    expect((await village.cli("conversation", "show", "c")).stdout).toMatch(
      /A car\s+cars\s+Which town\?\s+user\s+Lyon[^]*waiting for duty {2}\(\w+\)\s+Refund/,
    )
  })

  test("chat takes the next line as a question's answer, and shows a person's answer when it comes", async () => {
    const village = await support()
    const { child, output, done } = village.start(["chat"], { input: null })
    child.stdin.write("/to duty\nRefund\n/to cars\nA car\nLyon\n")
    await until(() => output.stdout.includes("Lyon"))
    expect(output.stdout).toMatch(/^Which town\?\n.*Lyon/s)
    await village.cli("inbox", "answer", (await itemsIn(village))[0].id, "Refunded.")
    await until(() => output.stdout.endsWith("Refunded.\n"))
    child.stdin.end()
    expect((await done).code).toBe(0)
  })

  test("chat acts on a person's timeout when no daemon does", async () => {
    const village = await support({ duty: { timeoutSecs: 1, onTimeout: "luna" } })
    const { child, output } = village.start(["chat", "--to", "duty"], { input: null })
    child.stdin.write("Refund\n")
    await until(() => output.stdout.endsWith("\n"))
    expect(output.stdout).toBe("luna answers\n")
  })

  test("a batch counts a row that waits apart, and run again picks up its answer without asking twice", async () => {
    const village = await support({ files: { "rows.csv": "id,message,amount\na,Big,2000\nb,Small,1\nc,Huge,9000\n" } })
    const batch = () => village.cli("batch", "rows.csv", "--to", "desk", "--concurrency", "1")
    const statuses = ({ jsonLines }) => jsonLines.map(({ status, answer }) => answer || status)
    const first = await batch()
    expect([first.code, statuses(first)]).toEqual([5, ["running", "luna answers", "running"]])
    expect(first.stderr).toContain("1 answered, 2 waiting, 0 not")
    const [a, c] = await itemsIn(village)
    await village.cli("inbox", "answer", a.id, "Paid.")
    expect(statuses(await batch())).toEqual(["Paid.", "luna answers", "running"])
    expect([await itemsIn(village), village.chats.length]).toEqual([[c], 1])
  })

  test("a row that failed after its person had answered goes on from that answer", async () => {
    const replies = [respond(400), "Polished"]
    const village = await makeVillage({
      servants: { luna: { script: () => replies.shift() } },
      judges: { desk: DESK.replace('to = ["duty"]', 'to = ["duty"]\nthen = ["luna"]') },
      world: { people: [{ id: "duty" }] },
      files: { "rows.csv": "message,amount\nBig,2000\n" },
    })
    const batch = () => village.cli("batch", "rows.csv", "--to", "desk")
    await batch()
    expect((await village.cli("inbox", "answer", (await itemsIn(village))[0].id, "Paid.")).code).toBe(1)
    expect((await batch()).json.answer).toBe("Polished")
  })
})

describe("at the daemon", () => {
  test("wait gives the result so far, the events go on to the end, and an item is settled once", async () => {
    const village = await support()
    const daemon = await serve(village)
    const { status, body } = await daemon.call("/v1/requests", { message: "Refund", to: "duty", wait: true })
    expect([status, body.status]).toEqual([202, "running"])
    expect((await daemon.call("/v1/inbox?to=duty")).body).toEqual({ items: body.waitingFor, next: null })
    const events = Array.fromAsync(daemon.events(body.request), ({ data }) => data.event)
    expect(await (await daemon.fetch("/metrics")).text()).toContain("village_requests_running 1")

    const route = `/v1/inbox/${body.waitingFor[0].id}`
    for (const wrong of [{}, { answer: 5 }, { answer: "x", to: "luna" }, { to: "nobody" }, { accept: true }, []])
      expect((await daemon.call(route, wrong)).status, JSON.stringify(wrong)).toBe(400)
    expect((await daemon.call("/v1/inbox/nothing", { answer: "x" })).status).toBe(404)
    const both = await Promise.all([daemon.call(route, { answer: "Done" }), daemon.call(route, { answer: "Done" })])
    expect(both.map((each) => each.status).sort((a, b) => a - b)).toEqual([200, 409])
    expect(await daemon.ended(body.request)).toMatchObject({ answer: "Done", from: "duty" })
    expect(await events).toEqual(["request start", "waiting", "settled", "request end"])
  })

  test("a message to a request that waits on its question is the answer", async () => {
    const daemon = await serve(await support())
    const { request } = await daemon.ask("A car", { to: "cars" })
    expect((await daemon.call(`/v1/requests/${request}/messages`, { message: "Lyon" })).body).toEqual({ request })
    expect((await daemon.ended(request)).answer).toBe("Lyon")
  })

  test.each([false, true])("an OpenAI client gets the question, or who has it, with stream %s", async (stream) => {
    const village = await support()
    const client = new OpenAI({ baseURL: `${(await serve(village)).url}/v1`, apiKey: TOKEN })
    async function say(model, content, metadata?) {
      const body = { model, messages: [{ role: "user", content }], metadata }
      const { completions } = client.chat
      const { id, choices } = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body))
      return [choices[0].message.content, id]
    }
    expect((await say("desk", "Refund", { amount: "2000" }))[0]).toBe("A person has your message: Duty desk.")
    expect((await say("cars", "A car"))[0]).toBe("Which town?")
    const [question, id] = await say("cars", "A car", { conversation: "c" })
    expect(question).toBe("Which town?")
    expect(await say("cars", "Lyon", { conversation: "c" })).toEqual([expect.stringContaining("Lyon"), id])
    expect((await itemsIn(village)).map(({ kind }) => kind)).toEqual(["message"])
  })

  test("an MCP client gets the question, or who has it, and no error or draft", async () => {
    const village = await support()
    const url = new URL(`${(await serve(village)).url}/mcp`)
    const client = new Client({ name: "test", version: "1" })
    await client.connect(
      new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization: `Bearer ${TOKEN}` } } }),
    )
    onTestFinished(() => client.close())
    async function ask(args) {
      const { content, isError, structuredContent } = await client.callTool({ name: "ask", arguments: args })
      return [content[0].text, isError, structuredContent.status]
    }
    expect(await ask({ message: "Refund", to: "duty" })).toEqual([
      expect.stringContaining("Duty desk"),
      false,
      "running",
    ])
    expect(await ask({ message: "A car", to: "cars" })).toEqual(["Which town?", false, "answered"])
    expect(await ask({ message: "A car", to: "cars", conversation: "c" })).toEqual(["Which town?", false, "running"])
    expect(await ask({ message: "Lyon", conversation: "c" })).toEqual([
      expect.stringContaining("Lyon"),
      false,
      "answered",
    ])

    const checked = await client.callTool({
      name: "ask",
      arguments: { message: "Hi", to: "desk", facts: { amount: 500 } },
    })
    expect((await itemsIn(village)).at(-1).text).toContain("luna answers")
    expect(checked.structuredContent.waitingFor).toMatchObject([{ kind: "message", to: "duty", text: "" }])
    expect(JSON.stringify(checked)).not.toContain("luna answers")
  })

  test("a schedule goes on while its requests wait, and hands on each result once, after a restart too", async () => {
    const onResult = [process.execPath, "-e", 'fs.appendFileSync("results", fs.readFileSync(0))']
    const job = {
      id: "job",
      to: "duty",
      message: "Sign",
      recurrence: { kind: "interval", everyMinutes: 0.005 },
      onResult,
    }
    const village = await support({ files: { "schedules.json": [job] } })
    const first = await serve(village)
    await until(async () => (await first.call("/v1/inbox")).body.items.length >= 2)
    first.child.kill("SIGKILL")
    await first.done
    const daemon = await serve(village)
    const [one, two] = (await daemon.call("/v1/inbox")).body.items
    const answers = () => (village.exists("results") ? village.read("results").match(/Signed \d/g) : []) ?? []
    await daemon.call(`/v1/inbox/${one.id}`, { answer: "Signed 1" })
    await until(() => answers().length > 0)
    expect((await village.cli("inbox", "answer", two.id, "Signed 2")).code).toBe(0)
    await until(() => answers().length > 1)
    expect(answers()).toEqual(["Signed 1", "Signed 2"])
  })
})
