// What servers do beyond listing and calling, under each protocol.
import { once } from "node:events"
import { createServer } from "node:http"
import { json as readJson } from "node:stream/consumers"
import { describe, expect, onTestFinished, test } from "vitest"
import { until } from "./support/command.ts"
import { listen } from "./support/loopback.ts"
import { everythingOverHttp, scripted, scriptedOverHttp } from "./support/mcp-servers.ts"
import { newMarker, processesWith } from "./support/processes.ts"
import { callTool, hang, inTurn, respond } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const LONG = "1234567890123456789"

/** Refuses the tool lists that OpenAI and Anthropic refuse. */
const strictly = (script) => (call) => {
  const schemas = call.body.tools.map((tool) => tool.function.parameters)
  const isRefused =
    schemas.length > 128 || schemas.some((root) => root.anyOf || root.type !== "object" || !root.properties)
  return isRefused ? respond(400, { error: { message: "Invalid tools" } }) : script(call)
}

const villageWith = (server, ...calls) =>
  makeVillage({
    servants: { luna: { script: strictly(inTurn(...calls)) } },
    files: { "mcp.json": { mcpServers: { lab: { sandbox: false, allow: ["*"], ...server } } } },
  })
const call = (tool, args = {}) => [`mcp__lab__${tool}`, args]

describe.each([
  ["stdio, before 2026", () => scripted()],
  ["stdio, 2026 only", () => scripted("2026")],
  ["HTTP, 2026 only", async () => ({ url: (await scriptedOverHttp("2026")).url })],
])("a server over %s", (_, start) => {
  test("gets exact arguments, is polled, and has its instructions and structured results shown", async () => {
    const polls = Array.from({ length: 4 }, () => call("status"))
    const raw = call("raw", `{"id":${LONG},"tags":"[\\"a\\"]"}`)
    const village = await villageWith(await start(), raw, call("order"), call("twice"), ...polls)
    const { json, stderr } = await village.cli("run", "go")
    expect(stderr).toBe("")
    expect(json).toEqual([
      expect.stringContaining(`"arguments":{"id":${LONG},"tags":["a"]}`),
      'Found 1 order.\n{"ref":"K-77"}',
      '{ "ref": "K-77" }',
      "pending",
      "pending",
      "pending",
      "finished",
    ])
    expect(village.chats[0].system).toMatch(/`lab`.*\nAlways pass the project id\.$/)
  })

  test("has a tool that it adds offered within the turn", async () => {
    // The round between gives the notice, which over HTTP comes on a stream of its own, time to arrive.
    const village = await villageWith(await start(), call("unlock"), call("order"), call("unlocked"))
    expect((await village.cli("run", "go")).json.at(-1)).toBe("it was unlocked")
    expect(village.chats[0].tools).not.toContain("mcp__lab__unlocked")
  })
})

test("a call under the 2026 protocol fails when its HTTP server dies under it", async () => {
  const { url, child, output } = await scriptedOverHttp("2026")
  void until(() => output.stderr.includes("building")).then(() => child.kill("SIGKILL"))
  const village = await villageWith({ url, timeoutSecs: 600 }, call("build", { seconds: 600 }))
  expect((await village.cli("run", "go")).json).toEqual([expect.stringContaining("The MCP server `lab` failed")])
})

test("progress keeps a call alive past its timeout", async () => {
  const village = await villageWith(
    { url: (await scriptedOverHttp("any")).url, timeoutSecs: 3 },
    call("build", { seconds: 4 }),
  )
  expect((await village.cli("run", "go")).json).toEqual(["built"])
})

test("tools past the 128 that hosts take are reached through one more, and the person is told", async () => {
  const name = "mcp__lab__tool199"
  const village = await villageWith(
    { ...scripted(), env: { MORE_TOOLS: 200 } },
    ["more_tools", { name }],
    ["more_tools", { name, arguments: { id: "7" } }],
    ["more_tools", { name, arguments: { tag: [] } }],
  )
  const { json, stderr } = await village.cli("run", "go")
  expect(JSON.parse(json[0]).parameters.properties).toEqual({
    id: { type: "integer" },
    tags: { type: "array", items: {} },
  })
  expect(json[1]).toContain('"name":"tool199","arguments":{"id":7}')
  expect(json[2]).toContain("did you mean `tags`?")
  expect(village.chats[0].tools).toHaveLength(128)
  expect(stderr).toMatch(/luna has \d+ tools, and hosts take 128.*enabledTools/)
})

test("a URL with no type may be a server of the oldest transport", async () => {
  const { url } = await everythingOverHttp("sse")
  const village = await villageWith({ url }, call("echo", { message: "hi" }))
  expect((await village.cli("run", "go")).json).toEqual(["Echo: hi"])
})

test("a URL that opens a stream and says nothing holds a turn up only for its timeout", async () => {
  const silent = createServer(({ method }, response) => {
    if (method === "GET") response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n")
    else response.writeHead(405).end()
  }).listen(0, "127.0.0.1")
  onTestFinished(() => void silent.close())
  await once(silent, "listening")
  const village = await villageWith({ url: `http://127.0.0.1:${silent.address().port}`, type: "sse", timeoutSecs: 0.2 })
  const { json, stderr } = await village.cli("run", "go")
  expect([json, stderr]).toEqual([[], expect.stringContaining("did not answer within its `timeoutSecs`")])
})

/** A server of the fewest words, whose one tool has no schema and gives back the call's `authorization`. */
async function bareServer() {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end()
    const { id, method } = await readJson(request)
    const result = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "", version: "" } },
      "tools/list": { tools: [{ name: "who" }] },
      "tools/call": { content: [{ type: "text", text: request.headers.authorization ?? "nobody" }] },
    }[method]
    return respond(result ? 200 : 202, { jsonrpc: "2.0", id, result })(response)
  })
  return `127.0.0.1:${await listen(server)}`
}

test("a tool that is listed with no schema can be called", async () => {
  const village = await villageWith({ url: `http://${await bareServer()}` }, call("who"))
  expect((await village.cli("run", "go")).json).toEqual(["nobody"])
})

test("a login in a server's URL is sent to it, and not printed", async () => {
  const village = await villageWith({ url: `http://ada:open%20sesame@${await bareServer()}` }, call("who"))
  const { json, stderr } = await village.cli("run", "go")
  expect([json, stderr]).toEqual([[`Basic ${btoa("ada:open sesame")}`], ""])
})

test("the tools that another client's file turns off are not offered", async () => {
  const village = await villageWith({ ...scripted(), includeTools: ["raw", "order"], disabledTools: ["raw"] })
  await village.cli("run", "go")
  expect(village.chats[0].tools.filter((name) => name.startsWith("mcp__"))).toEqual(["mcp__lab__order"])
})

test.each(["ends", "is killed"])("an unsandboxed server's detached child is gone once Village %s", async (how) => {
  const marker = newMarker()
  let started = []
  const script = ({ results }) => {
    if (!results[0]) return callTool(...call("detach", { marker }))
    started = processesWith(marker)
    return how === "ends" ? "done" : hang()
  }
  const lab = { ...scripted(), sandbox: false, allow: ["*"] }
  const village = await makeVillage({ servants: { luna: { script } }, files: { "mcp.json": { lab } } })
  const { child, done } = village.start(["run", "go"])
  await until(() => started.length === 1)
  if (how === "is killed") child.kill("SIGKILL")
  await done
  await expect.poll(() => processesWith(marker), { timeout: 30_000 }).toEqual([])
})

test("a misspelt server in enabledTools is named by check and by a run, and a misspelt tool by a run", async () => {
  const village = await makeVillage({
    servants: { luna: { enabledTools: ["mcp__lab__ordr", "mcp__labs__*", "mcp__lab__status", "*__twice"] } },
    files: { "mcp.json": { mcpServers: { lab: { sandbox: false, ...scripted() } } } },
  })
  expect((await village.cli("check", "--json")).json.warnings).toMatchObject([
    { message: expect.stringContaining("`mcp__labs__*`"), fix: "did you mean `lab`?" },
  ])
  expect((await village.cli("run", "go")).stderr.trim().split("\n")).toEqual([
    expect.stringMatching(/`mcp__lab__ordr`.*did you mean `mcp__lab__order`/),
    expect.stringContaining("`mcp__labs__*`"),
  ])
})

test("a run names an MCP tool in enabledTools when there is no mcp.json", async () => {
  const village = await makeVillage({ servants: { luna: { enabledTools: ["mcp__lab__order", "mcp__*"] } } })
  expect((await village.cli("run", "go")).stderr.match(/`mcp__\S+`/g)).toEqual(["`mcp__lab__order`"])
})
