import OpenAI from "openai"
import { expect, test } from "vitest"
import { startCollector } from "../support/collector.ts"
import { until } from "../support/command.ts"
import { serve, TOKEN } from "../support/daemon.ts"
import { hang, passOn } from "../support/replies.ts"
import { makeVillage } from "../support/village.ts"
import { callerOf, makeCluster } from "./cluster.ts"

const times = <A>(count: number, make: (index: number) => A) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)))

test("requests sent to one daemon are run by all, and each of them reports the same results and events", async () => {
  const { daemons, chats } = await makeCluster(3, { servants: { luna: { script: ({ message }) => message } } })
  const results = await times(60, (index) => daemons[0].ask(`number ${index}.`))
  results.forEach(({ answer }, index) => expect(answer).toContain(`number ${index}.`))
  expect(chats).toHaveLength(60)
  expect(new Set(chats.map(callerOf))).toEqual(new Set([0, 1, 2]))

  for (const daemon of daemons) {
    expect(await daemon.ended(results[0].request)).toEqual(results[0])
    const events = await Array.fromAsync(daemon.events(results[0].request), ({ data }) => data.event)
    expect(events).toEqual(["request start", "turn start", "model", "reply", "turn", "request end"])
  }
})

test("a conversation lives on one daemon, and keeps the order of requests that arrive at any", async () => {
  const gate = Promise.withResolvers<string>()
  const { daemons, chats } = await makeCluster(3, { servants: { luna: { script: () => gate.promise } } })
  const conversation = `a room\0${"村".repeat(200)}`
  const sent = []
  for (let index = 0; index < 9; index++) sent.push(await daemons[index % 3].submit(`m${index}`, { conversation }))
  gate.resolve("done")
  await daemons[0].ended(sent.at(-1))
  expect(chats.map(({ message, body }) => [message.slice(0, 2), body.messages.length])).toEqual(
    sent.map((_, index) => [`m${index}`, 2 + 2 * index]),
  )
  expect(new Set(chats.map(callerOf)).size).toBe(1)
})

test("a daemon cancels a request that another is running", async () => {
  const { daemons, chats } = await makeCluster(2, { servants: { luna: { script: hang } } })
  const request = await daemons[0].submit("go")
  await until(() => chats[0])
  const { body } = await daemons[1 - callerOf(chats[0])].call(`/v1/requests/${request}/cancel`, {})
  expect(body.status).toBe("cancelled")
  await chats[0].aborted
})

test("a daemon steers a request that another is running, and a message that comes too late is the next", async () => {
  const gates = [Promise.withResolvers(), Promise.withResolvers()]
  const replies = [{ calls: [["blackboard", { op: "list" }]] }, "done"]
  const script = () => gates[chats.length - 1]?.promise.then(() => replies.shift()) ?? "next"
  const { daemons, chats } = await makeCluster(2, { servants: { luna: { script } } })
  const request = await daemons[0].submit("go")
  for (const [index, gate] of gates.entries()) {
    await until(() => chats[index])
    const other = daemons[1 - callerOf(chats[0])]
    expect((await other.call(`/v1/requests/${request}/messages`, { message: `m${index}` })).body).toEqual({ request })
    gate.resolve()
  }
  const { next } = await daemons[0].ended(request)
  expect(await daemons[1].ended(next)).toMatchObject({ conversation: request, answer: "next" })
  expect(chats.map(({ message }) => message.match(/go|m\d/)[0])).toEqual(["go", "m0", "m1"])
})

test("a daemon answers an approval that another is waiting for", async () => {
  const run = passOn("run", { command: "echo", args: ["approved"] })
  const { daemons, chats } = await makeCluster(2, {
    servants: { luna: { workDir: ".", sandbox: false, enabledTools: ["run"], script: run } },
  })
  const request = await daemons[0].submit("go", { attended: true })
  await until(() => chats[0])
  const other = daemons[1 - callerOf(chats[0])]
  for await (const { data } of other.events(request))
    if (data.event === "approval waiting") await other.call(`/v1/approvals/${data.id}`, { answer: "once" })
  expect((await other.ended(request)).answer).toContain("approved")
})

test("text is streamed by every daemon, whichever runs the request", async () => {
  const text = ["one ", "村🏡".repeat(5000), " three"]
  const gate = Promise.withResolvers<void>()
  const { daemons, chats } = await makeCluster(2, {
    servants: { luna: { script: () => gate.promise.then(() => ({ text })) } },
  })
  const request = await daemons[0].submit("go", { stream: true })
  await until(() => chats[0])
  const readers = daemons.map((daemon) => daemon.events(request))
  for (const reader of readers) await reader.next()
  gate.resolve()
  for (const reader of readers)
    expect((await Array.fromAsync(reader)).flatMap(({ data }) => data.text ?? []).join("")).toBe(text.join(""))

  for (const { url } of daemons) {
    const stream = await new OpenAI({ baseURL: `${url}/v1`, apiKey: TOKEN }).chat.completions.create({
      model: "luna",
      messages: [{ role: "user", content: "go" }],
      stream: true,
    })
    expect((await Array.fromAsync(stream, ({ choices }) => choices[0]?.delta.content)).join("")).toBe(text.join(""))
  }
})

test("an idempotency key holds across daemons", async () => {
  const { daemons, chats } = await makeCluster(3)
  const answers = await times(12, (index) =>
    daemons[index % 3].call("/v1/requests", { message: "go", wait: true }, { "idempotency-key": "order-7" }),
  )
  expect(answers).toEqual(answers.map(() => ({ status: 200, body: answers[0].body })))
  expect(chats).toHaveLength(1)
})

test("dailyTokenBudget holds across daemons", async () => {
  const { daemons } = await makeCluster(3, {
    servants: { luna: { script: () => ({ text: "done", usage: { input: 16, output: 2500 } }) } },
    model: { maxOutputTokens: 2500 },
    world: { dailyTokenBudget: 122_000 },
  })
  const results = await times(30, (index) => daemons[index % 3].ask("go"))
  do results.push(await daemons[0].ask("go"))
  while (results.at(-1).status === "answered")
  const spent = results.reduce((sum, { usage }) => sum + usage.spend, 0)
  expect(results.at(-1).status).toBe("budget_exhausted")
  expect(spent).toBeLessThanOrEqual(122_000)
  expect(spent).toBeGreaterThan(120_000)
})

test("a schedule fires once for the whole cluster", async () => {
  const schedule = { id: "job", message: "look", recurrence: "*/2 * * * * *" }
  const { chats, rows } = await makeCluster(3, { files: { "schedules.json": [schedule] } })
  await until(() => chats.length >= 5)
  // A run's key ends with the time at which it was claimed.
  const periods = rows("SELECT idempotency_key AS key FROM requests").map(({ key }) =>
    Math.floor(key.split("\n").at(-1) / 2000),
  )
  expect(new Set(periods).size).toBe(periods.length)
})

test("a daemon whose workspace differs says so, and the request runs as it was where it was sent", async () => {
  const { daemons, chats, read, database, balanced } = await makeCluster(1)
  const other = await makeVillage({
    files: { "world.json": read("world.json"), "Ordinance.md": "Another rule" },
    env: { VILLAGE_DATABASE_URL: database, CALLER: "1" },
  })
  const stranger = await serve(other)
  await until(() => [daemons[0], stranger].every(({ output }) => output.stderr.includes("differs from that of")))
  expect((await other.cli("logs")).stdout).toMatch(/workspace differs: daemon=\S+ ours=\w+ theirs=\w+/)

  await balanced(2)
  await times(20, () => stranger.ask("go"))
  expect(chats.filter(({ system }) => system.includes("Another rule"))).toHaveLength(20)
})

test("each request is exported as one whole trace", async () => {
  const { env, spans } = await startCollector()
  const { daemons } = await makeCluster(1, { env })
  await times(10, () => daemons[0].ask("go"))
  daemons[0].child.kill("SIGTERM")
  await daemons[0].done
  const names = ["chat luna", "invoke_agent luna", "invoke_workflow village"]
  const traces = Map.groupBy(spans(), ({ traceId }) => traceId).values()
  expect([...traces].map((trace) => trace.map(({ name }) => name))).toEqual(await times(10, () => names))
})

test("each request has the facts that its conversation had been given by then, whichever daemon took them", async () => {
  const gate = `[facts.amount]\ntype = "number"\n\n[otherwise]\nto = ["luna"]\n`
  const { daemons, chats } = await makeCluster(2, { judges: { gate }, world: { reception: "gate" } })
  const sent = []
  for (const [index, amount] of [1, undefined, 3, undefined].entries()) {
    sent.push(await daemons[index % 2].submit("hi", { conversation: "c", facts: { amount } }))
  }
  await Promise.all(sent.map(daemons[0].ended))
  expect(chats.map(({ message }) => /amount=(\d)/.exec(message)[1])).toEqual(["1", "1", "3", "3"])
})

test("every daemon reports the files that a request changed on another", async () => {
  const script = passOn("file", { op: "write", path: "a.txt", content: "new" })
  const { daemons } = await makeCluster(2, {
    servants: { luna: { workDir: "work", script } },
    files: { "work/.keep": "" },
  })
  const { request } = await daemons[0].ask("go")
  for (const daemon of daemons) expect((await daemon.ended(request)).changedFiles).toEqual(["a.txt"])
})
