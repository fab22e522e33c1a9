// The ways in, each giving the milliseconds that one job costs: of CPU once warm, or for a command by the clock.
import assert from "node:assert/strict"
import { fork } from "node:child_process"
import { once } from "node:events"
import * as fs from "node:fs"
import { command, cpuPerCall, type Daemon, daemon, fastestOf3 } from "../support/processes.ts"

export interface Job {
  readonly message: string
  readonly to?: string
  /** With the number of turns that it has had, for the interface whose caller sends them all again. */
  readonly conversation?: { readonly name: string; readonly turns: number }
  readonly stream?: boolean
  readonly schema?: Record<string, unknown>
  readonly requireComplete?: boolean
  /** How many to time, after as many to warm up. */
  readonly times: number
}

/** Nothing, if it does not offer what the job needs. */
type Interface = (dir: string, job: Job) => Promise<number | undefined>

export const atOnce = ({ conversation, times }: Job): number => (conversation ? 1 : Math.min(16, times))

const ANSWERED = /"status":"answered"|"finish_reason":"stop"/

const served =
  (send: (to: Daemon, job: Job) => Promise<string>): Interface =>
  async (dir, job) => {
    await using server = await daemon(dir)
    return await cpuPerCall(server.pid, job.times, atOnce(job), async () =>
      assert.match(await send(server, job), ANSWERED),
    )
  }

function flags(dir: string, { to = "front", conversation, stream, schema, requireComplete }: Job): Array<string> {
  if (schema) fs.writeFileSync(`${dir}/schema.json`, JSON.stringify(schema))
  return [
    `--to=${to}`,
    conversation && `--conversation=${conversation.name}`,
    stream && "--stream",
    schema && "--schema=schema.json",
    requireComplete && "--require-complete",
  ].filter((flag) => typeof flag === "string")
}

const overOpenAi = served((server, { message, to = "front", conversation, stream, schema }) => {
  const earlier = Array.from({ length: conversation?.turns ?? 0 }, (_, turn) => ({
    role: turn % 2 ? "assistant" : "user",
    content: `turn ${turn}`,
  }))
  return server.post("/v1/chat/completions", {
    model: to,
    stream,
    response_format: schema && { type: "json_schema", json_schema: { name: "answer", schema } },
    messages: [...earlier, { role: "user", content: message }],
  })
})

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
    const program = fork(`${import.meta.dirname}/library.ts`)
    program.send([dir, job])
    const [[time]] = await Promise.all([once(program, "message"), once(program, "exit")])
    return time
  },

  HTTP: served(async (server, { message, to, conversation, stream, schema, requireComplete }) => {
    const body = { message, to, conversation: conversation?.name, schema, requireComplete }
    if (!stream) return server.post("/v1/requests", { ...body, wait: true })
    const { request } = JSON.parse(await server.post("/v1/requests", { ...body, stream }))
    return server.get(`/v1/requests/${request}/events`)
  }),

  OpenAI: async (dir, job) => (job.requireComplete ? undefined : overOpenAi(dir, job)),

  MCP: async (dir, job) => (job.stream || job.schema || job.requireComplete ? undefined : overMcp(dir, job)),

  async "`batch`, by the clock"(dir, job) {
    if (job.stream || job.requireComplete) return undefined
    fs.writeFileSync(`${dir}/rows.jsonl`, `${JSON.stringify({ message: job.message })}\n`.repeat(job.times * 2))
    const run = await command(dir, ["batch", "rows.jsonl", "--again", "--concurrency", "16", ...flags(dir, job)])
    return run.ms / job.times / 2
  },

  "`run`, by the clock": (dir, job) => fastestOf3(dir, ["run", ...flags(dir, job), "-"], job.message),
}
