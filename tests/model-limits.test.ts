// Retries, fallbacks, concurrency and cost.
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { callTool, hang, passOn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const atOnce = { "retry-after-ms": "1" }

/** Gives these replies in turn, and the last one from then on. */
function inTurn(...replies) {
  return () => (replies.length > 1 ? replies.shift() : replies[0])
}

/** Changes the model templates, by id. */
function editModels(village, changes) {
  const world = JSON.parse(village.read("world.json"))
  const modelTemplates = world.modelTemplates.map((template) => ({ ...template, ...changes[template.id] }))
  village.write("world.json", { ...world, modelTemplates })
}

describe("retries", () => {
  test("429 and 5xx are retried, and cost nothing", async () => {
    const village = await makeVillage({
      servants: { luna: { script: inTurn(respond(429, {}, atOnce), respond(503), "Hello") } },
    })
    const { json } = await village.cli("run", "--json", "Hi")
    expect(json).toMatchObject({ answer: "Hello", usage: { inputTokens: 50, outputTokens: 5, spend: 70 } })
  })

  test.each([
    ["a server error", respond(500, { error: "echoed" }, atOnce), 3],
    ["insufficient_quota", respond(429, { error: { code: "insufficient_quota", message: "echoed" } }), 1],
    ["a refused key", respond(401, { error: "echoed" }), 1],
    ["a Retry-After of an hour", respond(429, { error: "echoed" }, { "retry-after": "3600" }), 1],
  ])("with maxRetries 2, %s ends in a named failure", async (_, reply, attempts) => {
    const village = await makeVillage({ servants: { luna: { script: () => reply } }, model: { maxRetries: 2 } })
    const { code, stdout, stderr } = await village.cli("run", "--log", "Hi")
    expect([code, stdout, village.chats.length]).toEqual([1, "", attempts])
    expect(stderr).toMatch(/model `luna`.*HTTP \d+/)
    expect(stderr.split("\n").filter((line) => line.includes("echoed"))).toEqual([expect.stringMatching(/^failed: /)])
  })

  test("no retry comes before Retry-After has passed", async () => {
    const script = inTurn(respond(429, {}, { "retry-after": "100" }), "Too soon")
    const village = await makeVillage({ servants: { luna: { script } } })
    expect((await village.cli("run", "--json", "--timeout", "2", "Hi")).json.status).toBe("timeout")
  })

  test("an attempt that passes requestTimeoutSecs is hung up on, and made again", async () => {
    const script = inTurn(hang(), "Hello")
    const village = await makeVillage({ servants: { luna: { script } }, model: { requestTimeoutSecs: 2 } })
    expect((await village.cli("run", "Hi")).stdout).toBe("Hello\n")
    await village.chats[0].aborted
  })
})

test("a process with no file descriptors left says so", async () => {
  const village = await makeVillage({ servants: { luna: {} }, model: { maxRetries: 0 } })
  const { json } = await village.library(`
    import { closeSync, openSync } from "node:fs"
    await using village = await openVillage(".")
    await village.run("Hi")
    const held = []
    try { for (;;) held.push(openSync("world.json")) } catch {}
    const results = await Promise.all(["a", "b", "c"].map((message) => village.run(message)))
    held.forEach((descriptor) => closeSync(descriptor))
    console.log(JSON.stringify(results.flatMap(({ error }) => error ?? [])))
  `)
  expect(json[0]).toContain("run out of file descriptors (EMFILE). Raise `ulimit -n`")
})

describe("fallbacks", () => {
  const down = { script: () => respond(500, {}, atOnce) }

  test("are tried in order, each after the last one's retries", async () => {
    const village = await makeVillage({ servants: { luna: down, spare: down, last: {} }, model: { maxRetries: 1 } })
    editModels(village, { luna: { fallbacks: ["spare", "last"] } })
    expect((await village.cli("run", "Hi")).stdout).toBe("last answers\n")
    expect(village.chats.map(({ model }) => model)).toEqual(["luna", "luna", "spare", "spare", "last"])
  })

  test("are only those that are listed", async () => {
    const village = await makeVillage({ servants: { luna: down, spare: {} }, model: { maxRetries: 1 } })
    expect((await village.cli("run", "Hi")).code).toBe(1)
    expect(village.chatsOf("spare")).toEqual([])
  })
})

describe("maxConcurrency", () => {
  test("is shared by all conversations", async () => {
    const held = []
    let most = 0
    const script = () => new Promise((answer) => (most = Math.max(most, held.push(answer))))
    const village = await makeVillage({ servants: { luna: { script } }, model: { maxConcurrency: 2 } })
    const running = village.library(`
      await using village = await openVillage(".")
      const results = await Promise.all(["a", "b", "c", "d", "e", "f"].map((message) => village.run(message)))
      console.log(JSON.stringify(results.map(({ status }) => status)))
    `)
    for (let left = 6; left > 0; left--) {
      await until(() => held.length >= Math.min(2, left))
      held.shift()("Done")
    }
    expect((await running).json).toEqual(Array(6).fill("answered"))
    expect(most).toBe(2)
  })

  test("is not held by a turn that waits for another servant", async () => {
    const front = passOn("ask_ix", { message: "Help" })
    const script = (call) => (call.tools.includes("ask_ix") ? front(call) : "Helped")
    const village = await makeVillage({
      servants: { luna: { script, connectedAgents: ["ix"] }, ix: {} },
      model: { maxConcurrency: 1 },
    })
    const world = JSON.parse(village.read("world.json"))
    village.write("world.json", {
      ...world,
      agents: world.agents.map((agent) => ({ ...agent, modelTemplateId: "luna" })),
    })
    expect((await village.cli("run", "Hi")).stdout).toContain("Helped")
  })
})

describe("cost", () => {
  const prices = { inputPerMtok: 2, cacheReadPerMtok: 0.2, outputPerMtok: 10 }

  test("is the sum of fresh input, cached input and output, each at its price", async () => {
    const usage = { prompt_tokens: 3000, prompt_tokens_details: { cached_tokens: 2000 }, completion_tokens: 100 }
    const script = () => respond(200, { choices: [{ message: { content: "Hello" } }], usage })
    const village = await makeVillage({ servants: { luna: { script } }, model: prices })
    expect((await village.cli("run", "--json", "Hi")).json.usage).toMatchObject({ cost: 0.0034, spend: 1600 })
  })

  test("--max-cost stops a request before it overspends", async () => {
    const script = ({ results, body }) => ({
      ...callTool("ask_ix", { message: `Step ${results.length}` }),
      usage: { input: 100, output: Math.min(1000, body.max_tokens ?? 1000) },
    })
    const village = await makeVillage({
      servants: { luna: { script, connectedAgents: ["ix"] }, ix: {} },
      model: prices,
    })
    const { code, json } = await village.cli("run", "--json", "--max-cost", "0.05", "Hi")
    expect([code, json.status]).toEqual([3, "budget_exhausted"])
    expect(json.usage.cost).toBeGreaterThan(0.04)
    expect(json.usage.cost).toBeLessThanOrEqual(0.05)
  })

  test.each([
    ["a proxy's page", "text/html", "<html>Busy</html>"],
    [
      "a stream that ends before any text",
      "text/event-stream",
      'data: {"choices":[{"delta":{"role":"assistant"}}]}\n\n',
    ],
  ])("of %s leaves enough of --max-cost to try again", async (_, type, body) => {
    const script = inTurn((response) => response.writeHead(200, { "content-type": type }).end(body), "Hello")
    const village = await makeVillage({ servants: { luna: { script } }, model: prices })
    const { json } = await village.cli("run", "--json", "--max-cost", "0.3", "Hi")
    expect([json.answer, village.chats.length]).toEqual(["Hello", 2])
  })

  test("is never shown without the name of a model that it leaves out", async () => {
    const luna = { script: passOn("ask_ix", { message: "Help" }), connectedAgents: ["ix"] }
    const village = await makeVillage({ servants: { luna, ix: {} } })
    editModels(village, { luna: prices })
    village.write("rows.jsonl", '{"message":"Hi"}')
    const sum = { cost: 0.0003, unpriced: ["ix"] }
    expect((await village.cli("run", "--json", "Hi")).json.usage).toMatchObject(sum)
    expect((await village.cli("stats", "--json")).json.total).toMatchObject(sum)
    for (const command of [["stats"], ["trace"], ["batch", "rows.jsonl"]]) {
      const { stdout, stderr } = await village.cli(...command)
      expect(stdout + stderr).toContain("$0.00030 + unpriced ix")
    }
    const daemon = await serve(village)
    expect((await daemon.ask("Hi")).usage).toMatchObject(sum)
    expect(await (await daemon.fetch("/metrics")).text()).toContain('village_unpriced_calls_total{model="ix"} 1')
  })

  test("a call that was in flight at a crash counts against --max-cost", async () => {
    const village = await makeVillage({
      servants: { luna: { script: inTurn(hang(), "Hello") } },
      model: { inputPerMtok: 0, outputPerMtok: 10, maxOutputTokens: 9000 },
    })
    const { child, done } = village.start(["run", "--max-cost", "0.1", "Hi"])
    await until(() => village.chats.length === 1)
    child.kill("SIGKILL")
    await done
    await village.cli("resume")
    expect(village.chats.map(({ body }) => body.max_tokens)).toEqual([9000, 1000])
    expect((await village.cli("stats", "--json")).json.total.cost).toBe(0.09005)
  })

  test("a request whose only call was lost to a crash has enough of a small --budget left to resume", async () => {
    const village = await makeVillage({ servants: { luna: { script: inTurn(hang(), "Hello") } } })
    const { child, done } = village.start(["run", "--budget", "100000", "Hi"])
    await until(() => village.chats.length === 1)
    child.kill("SIGKILL")
    await done
    expect((await village.cli("resume")).stdout).toContain("Hello")
  })

  test("--max-cost refuses to start if even a fallback has no price", async () => {
    const village = await makeVillage({ servants: { luna: {}, spare: {} } })
    editModels(village, { luna: { ...prices, fallbacks: ["spare"] } })
    const outcome = await village.cli("run", "--max-cost", "1", "Hi")
    expect(outcome).toMatchObject({ code: 2, stderr: expect.stringMatching(/`spare`.*inputPerMtok/s) })
    expect(village.chats).toEqual([])
  })
})
