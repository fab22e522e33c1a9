// An MCP server on the official SDK, with what the reference servers lack.
// Usage: node scripted-mcp-server.js (any | 2026) [PORT]. With a port it serves HTTP, and otherwise stdio.
import { spawn } from "node:child_process"
import { createServer } from "node:http"
import { Readable } from "node:stream"
import { buffer } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { createMcpHandler, Server } from "@modelcontextprotocol/server"
import { serveStdio } from "@modelcontextprotocol/server/stdio"

const [protocols, port] = process.argv.slice(2)
const options = protocols === "2026" ? { legacy: "reject" } : {}
const text = (said) => ({ content: [{ type: "text", text: said }] })
let received = ""
let polls = 0

const tools = {
  /** Answers with the request as it came, before anything parsed it. */
  raw: () => text(received),
  order: () => ({ ...text("Found 1 order."), structuredContent: { ref: "K-77" } }),
  twice: () => ({ ...text('{ "ref": "K-77" }'), structuredContent: { ref: "K-77" } }),
  status: () => text(++polls < 4 ? "pending" : "finished"),
  async build({ seconds }, { notify, _meta: { progressToken } = {} }) {
    console.error("building")
    for (let progress = 1; progress <= seconds * 10; progress++) {
      await sleep(100)
      if (progressToken !== undefined)
        await notify({ method: "notifications/progress", params: { progressToken, progress } })
    }
    return text("built")
  },
  async unlock(_, __, announce) {
    tools.unlocked = () => text("it was unlocked")
    await announce()
    return text("done")
  },
  detach({ marker }) {
    spawn(process.execPath, ["-e", "setTimeout(() => {}, 600_000)", marker], {
      detached: true,
      stdio: "ignore",
    }).unref()
    return text("started")
  },
}
for (let index = 0; index < Number(process.env.MORE_TOOLS ?? 0); index++) tools[`tool${index}`] = tools.raw

const inputSchema = (name) =>
  name === "raw" || name.startsWith("tool")
    ? {
        type: "object",
        anyOf: [{ properties: { id: { type: "integer" } } }, { properties: { tags: { type: "array" } } }],
      }
    : { type: "object" }

function serverWith(announce) {
  const about = { capabilities: { tools: { listChanged: true } }, instructions: "Always pass the project id." }
  const server = new Server({ name: "scripted", version: "1" }, about)
  server.setRequestHandler("tools/list", ({ params }) => {
    const all = Object.keys(tools).map((name) => ({ name, inputSchema: inputSchema(name) }))
    const from = Number(params?.cursor ?? 0)
    return { tools: all.slice(from, from + 50), ...(from + 50 < all.length && { nextCursor: String(from + 50) }) }
  })
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    tools[params.name](params.arguments, mcpReq, announce ?? (() => server.sendToolListChanged())),
  )
  return server
}

if (port) {
  const handler = createMcpHandler(() => serverWith(() => handler.notify.toolsChanged()), options)
  createServer(async (request, response) => {
    const { method, headers } = request
    const body = method === "POST" ? (received = String(await buffer(request))) : undefined
    const answer = await handler.fetch(new Request(`http://localhost${request.url}`, { method, headers, body }))
    response.writeHead(answer.status, Object.fromEntries(answer.headers))
    Readable.from(answer.body ?? []).pipe(response)
  }).listen(Number(port), "127.0.0.1", () => console.error("listening"))
} else {
  process.stdin.on("data", (chunk) => (received = String(chunk)))
  serveStdio(() => serverWith(), options)
}
