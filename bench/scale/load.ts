// Memory, and the time that a cancellation takes, under sustained load.
import * as fs from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { countsAt, monotonicMs } from "../support/instant-models.ts"
import { command, daemon, memoryMb, repeat, scratchVillage } from "../support/processes.ts"
import { count, heading, mb, ms, row } from "./table.ts"

export async function timeBatches(url: string): Promise<void> {
  heading("`batch --concurrency 64`", "Milliseconds a row", "Peak memory")
  for (const rows of [10_000, 100_000]) {
    using village = scratchVillage(url)
    fs.writeFileSync(
      `${village.path}/rows.jsonl`,
      Array.from({ length: rows }, (_, id) => JSON.stringify({ id, message: `job ${id}` })).join("\n"),
    )
    const run = await command(village.path, ["batch", "rows.jsonl", "--concurrency", "64"])
    row(`${count(rows)} routed jobs`, ms(run.ms / rows), mb(run.mb))
  }
}

export async function holdWaiting(url: string): Promise<void> {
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
  row("From a cancel call to the deepest socket's closing, worst of 20", `${ms(Math.max(...delays))} ms`)
  await repeat(10_000, 32, submit)
  await untilHeld(10_000)
  row("Memory with 10,000 routed jobs waiting, each on its own socket to a model", mb(memoryMb(served.pid)))
}

export async function endure(url: string): Promise<void> {
  using village = scratchVillage(url)
  await using served = await daemon(village.path)
  const sizes: Array<string> = []
  await repeat(4, 1, async () => {
    await repeat(50_000, 32, () => served.post("/v1/requests", { message: "hello", wait: true }))
    sizes.push(mb(memoryMb(served.pid)))
  })
  row("Memory after 50,000, 100,000, 150,000 and 200,000 requests", sizes.join(", "))
}
