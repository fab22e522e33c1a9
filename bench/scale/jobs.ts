// One job through every interface: with each feature, and as each thing that it depends on grows tenfold.
import * as fs from "node:fs/promises"
import { randomText } from "../support/instant-models.ts"
import { scratchVillage } from "../support/processes.ts"
import { ROOT, type Shape } from "../support/workspace.ts"
import { converse, fillWithEvents } from "./fill.ts"
import { interfaces, type Job } from "./interfaces.ts"
import { count, heading, ms, row } from "./table.ts"

interface Case extends Job {
  readonly title: string
  readonly shape?: Shape
  readonly prepare?: (dir: string, url: string) => Promise<void>
}

const message = "hello"
const EVERYTHING = {
  command: process.execPath,
  args: [`${ROOT}/node_modules/@modelcontextprotocol/server-everything/dist/index.js`],
  trusted: true,
}
const PROVIDERS = ["open_ai_compat", "open_ai_responses", "anthropic"]
const oneTurn = { message, to: "s0", times: 1000 }

/** A servant that calls `tool` with `args`, in a work folder of `files` files of 1 KB, 200 to a folder. */
const usingTool = (tool: string, args: object, { calls = 1, files = 1 }): Omit<Case, "title" | "times"> => ({
  shape: {
    servants: [
      { id: "coder", modelTemplateId: `does-${calls}`, workDir: "work", enabledTools: [tool], maxToolIterations: 201 },
    ],
  },
  async prepare(dir) {
    for (let n = 0; n < files; n++) {
      const folder = `${dir}/work/${Math.floor(n / 200)}`
      await fs.mkdir(folder, { recursive: true })
      await fs.writeFile(`${folder}/${n}.txt`, `${randomText(1000)}\nThe end.\n`)
    }
  },
  message: JSON.stringify(args),
  to: "coder",
})

const WRITES = {
  edit: { path: "0/0.txt", edits: [{ old: "The end.", new: "More.\nThe end." }] },
  bash: { command: "echo More. >> 0/0.txt" },
}

export const cases: Record<string, ReadonlyArray<Case>> = {
  routed: [{ title: "A routed job", message, times: 2000 }],
  schema: [
    {
      title: "One turn, with a schema",
      shape: { model: "json" },
      schema: { type: "object", properties: { status: { enum: ["ok", "failed"] } }, required: ["status"] },
      ...oneTurn,
    },
  ],
  providers: PROVIDERS.map((provider) => ({
    title: `One turn, with \`${provider}\``,
    shape: { models: { provider } },
    ...oneTurn,
  })),
  settings: Object.entries({ dailyTokenBudget: 1e12, answerReview: {} }).map(([key, value]) => ({
    title: `A routed job, with \`${key}\``,
    shape: { world: { [key]: value } },
    message,
    times: 1000,
  })),
  tool: [
    {
      title: "One turn that searches a file",
      shape: { servants: [{ id: "reader", modelTemplateId: "calls-1", workDir: "work", enabledTools: ["grep"] }] },
      async prepare(dir) {
        await fs.mkdir(`${dir}/work`)
        await fs.writeFile(`${dir}/work/notes.txt`, "This is step-0.\n".repeat(64))
      },
      ...oneTurn,
      to: "reader",
    },
  ],
  more: [
    {
      title: "One servant asks another",
      shape: { servants: [{ id: "asker", modelTemplateId: "calls-1", connectedAgents: ["s0"] }] },
      ...oneTurn,
      to: "asker",
    },
    {
      title: "One turn that calls an MCP server's tool",
      shape: { servants: [{ id: "caller", modelTemplateId: "calls-1", enabledTools: ["mcp__every__echo"] }] },
      prepare: (dir) => fs.writeFile(`${dir}/mcp.json`, JSON.stringify({ mcpServers: { every: EVERYTHING } })),
      ...oneTurn,
      to: "caller",
    },
    {
      title: "A servant that is a program, in the sandbox",
      shape: { servants: [{ id: "program", modelTemplateId: undefined, command: ["echo", "ok"] }] },
      message,
      to: "program",
      times: 200,
    },
    {
      title: "A routed job, with the completion gate",
      shape: { world: { gates: {} } },
      message,
      requireComplete: true,
      times: 1000,
    },
    {
      title: "A routed job, with its trace exported",
      prepare: (dir, url) => fs.writeFile(`${dir}/.env`, `OTEL_EXPORTER_OTLP_ENDPOINT=${url}`),
      message,
      times: 1000,
    },
  ],
  village: [50, 500].map((specialists) => ({
    title: `${specialists} servants and ${specialists / 5} judges`,
    shape: { specialists, judges: specialists / 5 },
    message,
    times: 2000,
  })),
  store: [1e5, 1e6].map((events) => ({
    title: `${count(events)} events stored`,
    prepare: (dir) => fillWithEvents(dir, events),
    message,
    times: 2000,
  })),
  message: [100, 1000].map((kb) => ({
    title: `A message of ${count(kb)} KB, to a judge`,
    message: "word\n".repeat(kb * 200),
    to: "j0",
    times: 50,
  })),
  conversation: [1000, 10_000].map((turns) => ({
    title: `A conversation of ${count(turns)} turns`,
    prepare: (dir) => converse(dir, "long", turns),
    message,
    conversation: { name: "long", turns },
    times: 20,
  })),
  fanout: [25, 250].map((specialists) => ({
    title: `Fan-out to ${specialists}`,
    shape: { specialists, fanOut: true },
    message,
    times: 5000 / specialists,
  })),
  rounds: [20, 200].map((rounds) => ({
    title: `${rounds} judge calls in one turn`,
    shape: { rounds },
    message,
    times: 2000 / rounds,
  })),
  reads: PROVIDERS.map((provider) => {
    const { shape, ...job } = usingTool("file", { op: "read", path: "0/#.txt" }, { calls: 200, files: 200 })
    return {
      title: `200 rounds that read 1 KB, with \`${provider}\``,
      shape: { ...shape, models: { provider } },
      ...job,
      times: 4,
    }
  }),
  writes: Object.entries(WRITES).flatMap(([tool, args]) =>
    [10, 10_000].map((files) => ({
      title: `One turn that calls \`${tool}\`, among ${count(files)} files`,
      ...usingTool(tool, args, { files }),
      times: 20,
    })),
  ),
  stream: [2000, 20_000].map((pieces) => ({
    title: `${count(pieces)} streamed pieces`,
    shape: { model: `pieces-${pieces}` },
    message,
    to: "s0",
    stream: true,
    times: 100_000 / pieces,
  })),
}

/** `only` names some of the cases. */
export async function timeJobs(url: string, only: ReadonlyArray<string> = Object.keys(cases)): Promise<void> {
  heading("Milliseconds of CPU a job", ...Object.keys(interfaces))
  for (const one of only.flatMap((name) => cases[name] ?? [])) {
    using village = scratchVillage(url, one.shape)
    await one.prepare?.(village.path, url)
    const times: Array<string> = []
    for (const through of Object.values(interfaces)) {
      const time = await through(village.path, one)
      times.push(time === undefined ? "" : ms(time))
    }
    row(one.title, ...times)
  }
}
