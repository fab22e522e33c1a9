// The ways in, each giving the milliseconds that one job costs through it.
import assert from "node:assert/strict"
import * as fs from "node:fs"
import { openVillage } from "village"
import { command, cpuMs, type Daemon, daemon, fastestOf3, repeat } from "../support/processes.ts"

export interface Job {
  readonly message: string
  readonly to?: string
  /** With the number of turns that it has had, for the interface whose caller sends them all again. */
  readonly conversation?: { readonly name: string; readonly turns: number }
  readonly stream?: boolean
  /** How many to time, after as many to warm up. */
  readonly times: number
}

/** Nothing, if it does not offer what the job needs. */
type Interface = (dir: string, job: Job) => Promise<number | undefined>

const atOnce = ({ conversation, times }: Job): number => (conversation ? 1 : Math.min(16, times))

/** The CPU time of the process `pid`. */
export async function cpuPerCall(
  pid: number,
  times: number,
  width: number,
  call: () => Promise<unknown>,
): Promise<number> {
  await repeat(times, width, call)
  const before = cpuMs(pid)
  await repeat(times, width, call)
  return (cpuMs(pid) - before) / times
}

const served =
  (send: (to: Daemon, job: Job) => Promise<string>): Interface =>
  async (dir, job) => {
    await using server = await daemon(dir)
    return await cpuPerCall(server.pid, job.times, atOnce(job), async () => assert.match(await send(server, job), /ok/))
  }

const flags = ({ to = "front", conversation }: Job): Array<string> => [
  ...["--to", to],
  ...(conversation ? ["--conversation", conversation.name] : []),
]

const overMcp = served((server, { message, to, conversation }) =>
  server.post("/mcp", {
    jsonrpc: "2.0",
    id: crypto.randomUUID(),
    method: "tools/call",
    params: { name: "ask", arguments: { message, to, conversation: conversation?.name } },
  }),
)

export const interfaces: Record<string, Interface> = {
  async Library(dir, job) {
    const { message, to, conversation, stream } = job
    await using village = await openVillage(dir)
    const options = { to, conversation: conversation?.name, stream, onEvent: stream ? () => {} : undefined }
    return await cpuPerCall(process.pid, job.times, atOnce(job), async () =>
      assert.equal((await village.run(message, options)).status, "answered"),
    )
  },

  HTTP: served(async (server, { message, to, conversation, stream }) => {
    const body = { message, to, conversation: conversation?.name }
    if (!stream) return server.post("/v1/requests", { ...body, wait: true })
    const { request } = JSON.parse(await server.post("/v1/requests", { ...body, stream }))
    return server.get(`/v1/requests/${request}/events`)
  }),

  OpenAI: served((server, { message, to = "front", conversation, stream }) => {
    const earlier = Array.from({ length: conversation?.turns ?? 0 }, (_, turn) => ({
      role: turn % 2 ? "assistant" : "user",
      content: `turn ${turn}`,
    }))
    return server.post("/v1/chat/completions", {
      model: to,
      stream,
      messages: [...earlier, { role: "user", content: message }],
    })
  }),

  MCP: async (dir, job) => (job.stream ? undefined : overMcp(dir, job)),

  async "`batch`"(dir, job) {
    if (job.stream) return undefined
    fs.writeFileSync(`${dir}/rows.jsonl`, `${JSON.stringify({ message: job.message })}\n`.repeat(job.times * 2))
    const run = await command(dir, ["batch", "rows.jsonl", "--again", "--concurrency", "16", ...flags(job)])
    return run.ms / job.times / 2
  },

  "`run`": (dir, job) => fastestOf3(dir, ["run", ...flags(job), ...(job.stream ? ["--stream"] : []), "-"], job.message),
}
