// What the journal's file holds for a request, and the cost of `room_log` in a long conversation.
import assert from "node:assert/strict"
import * as fs from "node:fs"
import * as path from "node:path"
import { openVillage } from "village"
import { randomText } from "../support/instant-models.ts"
import { repeat, scratchVillage } from "../support/processes.ts"
import type { Shape } from "../support/workspace.ts"
import { converse } from "./fill.ts"
import { count, heading, ms, row } from "./table.ts"

/** Opens and closes the village, which moves the write-ahead log into the file. */
async function sizeAfter(
  dir: string,
  work: (village: Awaited<ReturnType<typeof openVillage>>) => Promise<unknown>,
): Promise<number> {
  {
    await using village = await openVillage(dir)
    await work(village)
  }
  return fs.statSync(path.join(dir, ".village/village.db")).size
}

async function storedPerRequest(
  url: string,
  shape: Shape,
  requests: number,
  chars: number,
  to?: string,
): Promise<number> {
  using folder = scratchVillage(url, shape)
  const before = await sizeAfter(folder.path, (village) => village.run("first", { to }))
  const after = await sizeAfter(folder.path, (village) =>
    repeat(requests, 1, async () => assert.equal((await village.run(randomText(chars), { to })).status, "answered")),
  )
  return (after - before) / requests
}

/** The listener's own history is empty, so only `room_log` meets the long conversation. */
async function roomLogCpuMs(url: string, exchanges: number): Promise<number> {
  const calls = 200
  const listener = { id: "listener", modelTemplateId: "glances", enabledTools: ["room_log"] }
  using folder = scratchVillage(url, { servants: [listener] })
  await converse(folder.path, "long", exchanges)
  await using village = await openVillage(folder.path)
  const listen = () => repeat(calls, 1, () => village.run("listen", { to: "listener", conversation: "long" }))
  await listen()
  const began = process.cpuUsage()
  await listen()
  const { user, system } = process.cpuUsage(began)
  return (user + system) / 1000 / calls
}

export async function measureStorage(url: string): Promise<void> {
  const kb = (bytes: number): string => `${(bytes / 1000).toFixed(1)} KB`
  const routed = { model: "writes-2048", front: "relays" }
  const wide = { specialists: 32, fanOut: true, models: { contextLength: 1_000_000 }, world: { tokenBudget: 1e9 } }
  heading("Stored", "The file's growth")
  row("A message of 500 B to a judge, with a 2 KB answer", kb(await storedPerRequest(url, routed, 500, 500, "j0")))
  row("The same through a servant, who passes both on", kb(await storedPerRequest(url, routed, 500, 500)))
  row("1 MB sent to 32 targets", kb(await storedPerRequest(url, wide, 3, 1_000_000, "j0")))
}

export async function timeRoomLog(url: string): Promise<void> {
  heading("A request that calls `room_log`", "CPU, ms")
  for (const exchanges of [2000, 20_000])
    row(`After ${count(exchanges)} exchanges`, ms(await roomLogCpuMs(url, exchanges)))
}
