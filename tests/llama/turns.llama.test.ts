// The built product against llama.cpp's own server. The model is tiny, so only what the protocol promises is checked.
import { afterAll, beforeAll, expect, test } from "vitest"
import { until } from "../support/command.ts"
import { startLlamaServer } from "../support/llama-server.ts"
import { linesOf, makeVillage } from "../support/village.ts"

const QUESTION = "What is the capital of France?"

let llama
beforeAll(async () => void (llama = await startLlamaServer()))
afterAll(() => llama.stop())

const onLlama = (servant = {}, model = {}) =>
  makeVillage({
    servants: { luna: servant },
    model: { baseUrl: llama.baseUrl, temperature: 0, maxOutputTokens: 40, requestTimeoutSecs: 600, ...model },
  })

test("a plain turn is answered, and the next one reads the prompt from the server's cache", async () => {
  const village = await onLlama()
  const first = (await village.cli("run", "--json", "--conversation", "c", QUESTION)).json
  expect(first).toMatchObject({ status: "answered", answer: expect.stringContaining("Paris") })
  const second = (await village.cli("run", "--json", "--conversation", "c", "And of Italy?")).json
  expect(second.usage.cachedTokens).toBeGreaterThan(first.usage.inputTokens / 2)
})

test("a streamed turn arrives in pieces that add up to the answer", async () => {
  const village = await onLlama()
  const { json } = await village.library(`
    await using village = await openVillage(".")
    const pieces = []
    const onEvent = ({ event, text }) => event === "text" && pieces.push(text)
    console.log(JSON.stringify({ pieces, ...(await village.run("${QUESTION}", { stream: true, onEvent })) }))
  `)
  expect(json.pieces.length).toBeGreaterThan(3)
  expect(json.pieces.join("")).toBe(json.answer)
  // The server's own count, not an estimate: a token for each piece, and one to stop.
  expect(json.usage.outputTokens - json.pieces.length).toBe(json.truncated ? 0 : 1)
})

test.each([false, true])("a forced call and one that the server parses are both run (stream: %s)", async (stream) => {
  const village = await onLlama({ enabledTools: ["weather"], firstTool: "weather", maxToolIterations: 3 })
  const { json } = await village.library(`
    const asked = []
    const city = { enum: ["Paris", "Rome"] }
    const weather = {
      description: "Gives the weather in a city",
      parameters: { type: "object", properties: { city }, required: ["city"], additionalProperties: false },
      run: ({ city }) => (asked.push(city), "It is snowing in " + city),
    }
    await using village = await openVillage(".", { tools: { weather } })
    console.log(JSON.stringify({ asked, ...(await village.run("What is the weather in Paris?", { stream: ${stream} })) }))
  `)
  // The model is too small to call a tool unprompted, but it copies the forced call that it finds in its history.
  expect(json).toMatchObject({ status: "answered", asked: ["Paris", "Paris"] })
})

test("a reply that reaches its cap is marked", async () => {
  const village = await onLlama({}, { maxOutputTokens: 2 })
  expect((await village.cli("run", "--json", QUESTION)).json).toMatchObject({
    truncated: true,
    usage: { outputTokens: 2 },
  })
})

test("a message that the server's context cannot hold is named as such", async () => {
  const village = await onLlama()
  const outcome = await village.cli("run", "word ".repeat(6000))
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining("contextLength") })
})

test("Ctrl-C ends the request, and the server stops writing", async () => {
  const village = await onLlama({}, { maxOutputTokens: 3000 })
  const running = village.start([
    "run",
    "--stream",
    "--log",
    "Count from 1 to 1000: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,",
  ])
  await until(() => running.output.stdout !== "")
  expect(await llama.busy()).toBe(true)
  running.child.kill("SIGINT")
  const { code, stderr } = await running.done
  expect(code).toBe(130)
  expect(linesOf(stderr, "model")).toEqual([expect.stringContaining("outcome=cancelled")])
  await until(async () => !(await llama.busy()))
})
