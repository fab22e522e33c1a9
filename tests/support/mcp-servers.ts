// The official reference servers, as mcp.json names them.
import path from "node:path"
import { ROOT, type Running, startNode, until } from "./command.ts"
import { freePort } from "./loopback.ts"

const entry = (name: string) => path.join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`)

/** Arguments after the first are ignored, so one can mark the process. */
export const everything = (...marks: Array<string>) => ({
  command: process.execPath,
  args: [entry("everything"), "stdio", ...marks],
})

export const filesystem = (folder: string) => ({ command: process.execPath, args: [entry("filesystem"), folder] })

/** A call that takes ten minutes. */
export const SLOW = ["trigger-long-running-operation", { duration: 600, steps: 1 }] as const

export async function everythingOverHttp(
  transport: "streamableHttp" | "sse" = "streamableHttp",
  given?: number,
): Promise<Running & { readonly url: string; readonly port: number }> {
  const port = given ?? (await freePort())
  const server = startNode([entry("everything"), transport], { env: { PORT: String(port) } })
  await until(() => server.output.stderr.includes(`port ${port}`))
  return { ...server, port, url: `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}` }
}

const SCRIPTED = path.join(import.meta.dirname, "scripted-mcp-server.js")

/** Our own server, which speaks every protocol or only that of 2026. */
export const scripted = (protocols: "any" | "2026" = "any") => ({
  command: process.execPath,
  args: [SCRIPTED, protocols],
})

export async function scriptedOverHttp(protocols: "any" | "2026"): Promise<Running & { readonly url: string }> {
  const port = await freePort()
  const server = startNode([SCRIPTED, protocols, String(port)], {})
  await until(() => server.output.stderr.includes("listening"))
  return { ...server, url: `http://127.0.0.1:${port}/mcp` }
}
