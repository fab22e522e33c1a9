// Servers that bend the protocol, and models that do not follow a tool's directions.
import { expect, test } from "vitest"
import { filesystem, scripted } from "./support/mcp-servers.ts"
import { inTurn } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

/** A server with no SDK, which answers each call with its argument `result`. */
const echoing = (tools) => `require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: ${JSON.stringify(tools)} },
    "tools/call": params?.arguments?.result,
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }))
})`

async function resultsOf(server, files, ...calls) {
  const village = await makeVillage({
    servants: { luna: { script: inTurn(...calls.map(([tool, args]) => [`mcp__lab__${tool}`, args])) } },
    files: { ...files, "mcp.json": { mcpServers: { lab: { sandbox: false, allow: ["*"], ...server } } } },
  })
  return (await village.cli("run", "go")).json
}

const lax = { command: process.execPath, args: ["server.cjs"] }
const text = (said, more) => ({ content: [{ type: "text", text: said, ...more }] })

test("a result with nulls, a list or an unknown kind of block is shown", async () => {
  const results = [
    { ...text("Paid.", { annotations: null, _meta: null }), structuredContent: null, isError: null },
    { ...text("Found 1."), structuredContent: ["K-77"] },
    { content: null, structuredContent: { ref: "K-77" } },
    { content: [{ type: "video" }] },
  ]
  const files = { "server.cjs": echoing([{ name: "echo", inputSchema: { type: "object" } }]) }
  expect(await resultsOf(lax, files, ...results.map((result) => ["echo", { result }]))).toEqual([
    "Paid.",
    'Found 1.\n["K-77"]',
    '{"ref":"K-77"}',
    "[video, not shown]",
  ])
})

test("a file that the official server gives both as text and as structured content is shown once", async () => {
  const files = { "notes/a.txt": "Tea at four." }
  expect(await resultsOf(filesystem("notes"), files, ["read_text_file", { path: "a.txt" }])).toEqual(["Tea at four."])
})

test("a tool past the 128 that hosts take can be called by its own name", async () => {
  expect(await resultsOf({ ...scripted(), env: { MORE_TOOLS: 200 } }, {}, ["tool199", { id: 7 }])).toEqual([
    expect.stringContaining('"name":"tool199","arguments":{"id":7}'),
  ])
})
