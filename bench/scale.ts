// Every interface, on small and large inputs: npm run bench:scale [-- SECTION…]
import assert from "node:assert/strict"
import * as fs from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { openVillage } from "village"
import { countsAt, monotonicMs, startInstantModels } from "./support/instant-models.ts"
import { command, cpuMs, daemon, memoryMb, repeat, scratchVillage } from "./support/processes.ts"

using models = await startInstantModels()
const { url } = models
const row = (what: string, ...figures: Array<string>): void => console.log(`| ${what} | ${figures.join(" | ")} |`)
const ms = (time: number): string => `${time < 10 ? time.toFixed(2) : time.toFixed(0)} ms`
const mb = (size: number): string => `${size.toFixed(0)} MB`

async function bestOf3(dir: string, args: ReadonlyArray<string>, input?: string): Promise<string> {
  const times: Array<number> = []
  await repeat(3, 1, async () => times.push((await command(dir, args, input)).ms))
  return ms(Math.min(...times))
}

/** One row for each command, with a column for each folder. */
async function commands(dirs: ReadonlyArray<string>, ...lines: Array<string>): Promise<void> {
  for (const line of lines) {
    const times: Array<string> = []
    for (const dir of dirs) times.push(await bestOf3(dir, line.split(" ")))
    row(`\`${line}\``, ...times)
  }
}

async function fill(dir: string, requests: number, conversation?: string): Promise<void> {
  await using village = await openVillage(dir)
  await repeat(requests, conversation ? 1 : 64, async (i) =>
    assert.equal((await village.run(`job ${i}`, { conversation })).answer, "ok"),
  )
}

const sections: Record<string, () => Promise<void>> = {
  async village() {
    using small = scratchVillage(url)
    using middling = scratchVillage(url, { specialists: 50, judges: 10 })
    using large = scratchVillage(url, { specialists: 500, judges: 100 })
    row("Servants and judges", "2 and 1", "50 and 10", "500 and 100")
    await commands(
      [small.path, middling.path, large.path],
      "--help",
      "check",
      "judge try j0 hello",
      "run hello",
      "map --format svg",
    )
  },

  async message() {
    using village = scratchVillage(url)
    const times: Array<string> = []
    for (const size of [1e4, 1e5, 1e6])
      times.push(await bestOf3(village.path, ["run", "--to", "j0", "-"], "word\n".repeat(size / 5)))
    row("Message", "10 KB", "100 KB", "1 MB")
    row("`run --to JUDGE -`", ...times)
  },

  async conversation() {
    using middling = scratchVillage(url)
    using long = scratchVillage(url)
    await fill(middling.path, 500, "long")
    await fill(long.path, 5000, "long")
    row("Conversation", "1,000 turns", "10,000 turns")
    await commands([middling.path, long.path], "run --conversation long hello", "conversation export long")
  },

  async store() {
    using middling = scratchVillage(url)
    using large = scratchVillage(url)
    // A routed job has 14 events.
    await fill(middling.path, 7200)
    await fill(large.path, 72_000)
    row("Store", "100,000 events", "1,000,000 events")
    await commands(
      [middling.path, large.path],
      "run hello",
      "trace",
      "stats",
      "logs",
      "logs --event judge",
      "judge replay j0",
      "conversation list",
    )
  },

  async interfaces() {
    using village = scratchVillage(url)
    const JOBS = 2000
    async function perJob(pid: number, job: () => Promise<unknown>): Promise<string> {
      await repeat(JOBS, 16, job)
      const before = cpuMs(pid)
      await repeat(JOBS, 16, job)
      return ms((cpuMs(pid) - before) / JOBS)
    }
    row("Routed job, 16 at once", "CPU")
    await using library = await openVillage(village.path)
    row("Library", await perJob(process.pid, () => library.run("hello")))
    const calls = {
      "/v1/requests": { message: "hello", wait: true },
      "/v1/chat/completions": { model: "front", messages: [{ role: "user", content: "hello" }] },
      "/mcp": {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "ask", arguments: { message: "hello" } },
      },
    }
    for (const [route, body] of Object.entries(calls)) {
      await using served = await daemon(village.path)
      row(`\`${route}\``, await perJob(served.pid, async () => assert.match(await served.post(route, body), /"ok"/)))
    }
  },

  async batch() {
    row("`batch --concurrency 64`", "Time a row", "Peak memory")
    for (const rows of [10_000, 100_000]) {
      using village = scratchVillage(url)
      fs.writeFileSync(
        `${village.path}/rows.jsonl`,
        Array.from({ length: rows }, (_, id) => JSON.stringify({ id, message: `job ${id}` })).join("\n"),
      )
      const run = await command(village.path, ["batch", "rows.jsonl", "--concurrency", "64"])
      row(`${rows.toLocaleString("en")} routed jobs`, ms(run.ms / rows), mb(run.mb))
    }
  },

  async waiting() {
    using village = scratchVillage(url, { model: "held" })
    await using served = await daemon(village.path)
    const submit = async (): Promise<string> =>
      JSON.parse(await served.post("/v1/requests", { message: "hello" })).request
    const untilHeld = async (count: number): Promise<void> => {
      while ((await countsAt(url)).held !== count) await sleep(5)
    }
    const delays: Array<number> = []
    await repeat(20, 1, async () => {
      const request = await submit()
      await untilHeld(1)
      const asked = monotonicMs()
      await served.post(`/v1/requests/${request}/cancel`)
      await untilHeld(0)
      delays.push((await countsAt(url)).hungUpMs - asked)
    })
    row("From a cancel call to the deepest socket's closing, worst of 20", ms(Math.max(...delays)))
    await repeat(10_000, 32, submit)
    await untilHeld(10_000)
    row("The daemon with 10,000 requests waiting on a model", mb(memoryMb(served.pid)))
  },

  async endurance() {
    using village = scratchVillage(url)
    await using served = await daemon(village.path)
    const sizes: Array<string> = []
    await repeat(4, 1, async () => {
      await repeat(50_000, 32, () => served.post("/v1/requests", { message: "hello", wait: true }))
      sizes.push(mb(memoryMb(served.pid)))
    })
    row("The daemon after 50,000, 100,000, 150,000 and 200,000 requests", sizes.join(", "))
  },
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) {
  await sections[name]!()
  console.log()
}
