import { expect, test } from "vitest"
import { choice, passOn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const schema = { type: "object", properties: { total: { type: "integer" } }, required: ["total"] }

async function runWith(spec, ...args) {
  const village = await makeVillage({ files: { "sum.json": schema }, ...spec })
  const { code, json } = await village.cli("run", "--json", "--schema", "sum.json", ...args, "Add up")
  return { village, code, json }
}

test.each(['{"total":3}', '```json\n{"total":3}\n```'])("the answer %j is given parsed", async (answer) => {
  const { village, json } = await runWith({ servants: { luna: { script: () => answer } } })
  expect(json).toMatchObject({ status: "answered", answer: '{"total":3}', output: { total: 3 } })
  expect(village.chats).toMatchObject([{ message: expect.stringContaining(JSON.stringify(schema)) }])
})

test("an answer that does not validate gets one repair, which is told what is wrong", async () => {
  const script = ({ message }) =>
    /total.*integer/.test(message) && !message.includes("Add up") ? '{"total":3}' : '{"total":"3"}'
  const { json } = await runWith({ servants: { luna: { script } } })
  expect(json.output).toEqual({ total: 3 })
})

test("a second answer that does not validate fails the request", async () => {
  const { village, code, json } = await runWith({ servants: { luna: { script: () => "Three." } } })
  expect([code, json.status, json.answer, village.chats.length]).toEqual([1, "failed", "", 2])
})

test("the schema binds the target of a transfer, and not a servant that is only asked", async () => {
  const { village, json } = await runWith({
    servants: {
      luna: { script: passOn("transfer_to_ix", { message: "Add up" }), connectedAgents: ["ix"] },
      ix: {
        script: (call) => (call.results[0] ? '{"total":3}' : passOn("ask_mo", { message: "Count" })(call)),
        connectedAgents: ["mo"],
      },
      mo: {},
    },
  })
  expect(json.output).toEqual({ total: 3 })
  expect(village.chatsOf("mo")).toMatchObject([{ message: expect.not.stringContaining("Schema") }])
})

test("a request sent straight to a judge has each target's output", async () => {
  const both = `
[questions.kind]
type = "choice"
ask = "What is wanted?"
options = { sum = "A sum", other = "Anything else" }

[[rules]]
when = "kind == sum"
to = ["luna", "ix"]

[otherwise]
do = "return"
`
  const servants = { luna: { script: () => '{"total":3}' }, ix: { script: () => '{"total":4}' } }
  const decide = () => ({ kind: choice({ sum: 0.9, other: 0.1 }) })
  const { json } = await runWith({ servants, judges: { both }, decide }, "--to", "both")
  expect(json.outputs).toEqual({ luna: { total: 3 }, ix: { total: 4 } })
})

test.each([
  ["is not JSON", "{ type: object }"],
  ["is no schema", { type: "thing" }],
])("a schema file that %s is refused before any model is called", async (_, content) => {
  const village = await makeVillage({ files: { "bad.json": content } })
  expect((await village.cli("run", "--schema", "bad.json", "Add up")).code).toBe(2)
  expect(village.chats).toEqual([])
})

const WORDS = "^(\\w+\\s?)*$"
const SENTENCE = "Customer cannot download the quarterly invoice from the billing page."

test("an answer on which the schema's pattern would backtrack for years is repaired like any other", async () => {
  const script = ({ message }) => JSON.stringify(message.includes("must match pattern") ? "No invoice" : SENTENCE)
  const { json } = await runWith({ files: { "sum.json": { pattern: WORDS } }, servants: { luna: { script } } })
  expect(json.output).toBe("No invoice")
})

test("a pattern in an MCP tool's output schema does not hold up its result", async () => {
  const outputSchema = { type: "object", properties: { title: { type: "string", pattern: WORDS } } }
  const results = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "ticket", inputSchema: { type: "object" }, outputSchema }] },
    "tools/call": { content: [], structuredContent: { title: SENTENCE } },
  }
  const server = `require("readline").createInterface(process.stdin).on("line", (line) => {
    const { id, method } = JSON.parse(line)
    const result = ${JSON.stringify(results)}[method]
    const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } }
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }))
  })`
  const lab = { command: process.execPath, args: ["server.cjs"], sandbox: false, allow: ["*"] }
  const village = await makeVillage({
    servants: { luna: { script: passOn("mcp__lab__ticket", {}) } },
    files: { "server.cjs": server, "mcp.json": { mcpServers: { lab } } },
  })
  expect((await village.cli("run", "go")).stdout).toContain(SENTENCE)
})
