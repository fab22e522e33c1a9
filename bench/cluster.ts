// Throughput on one daemon and on three, and what a request costs the database: npm run bench:cluster
import assert from "node:assert/strict"
import * as fs from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { isBalanced, newDatabase, rowsOf, startPostgres } from "../tests/cluster/postgres.ts"
import { startInstantModels } from "./support/instant-models.ts"
import { cpuMs, daemon, repeat, scratchVillage } from "./support/processes.ts"
import type { Shape } from "./support/workspace.ts"

/** For each daemon. */
const REQUESTS = 500
const CLIENTS = 50

await using stack = new AsyncDisposableStack()
const models = stack.use(await startInstantModels())
const server = stack.adopt(await startPostgres(), ({ remove }) => remove())

/** A process's own time and that of its children that have ended, in hundredths of a second. */
function ticksOf(pid: number | string): Array<number> {
  try {
    return fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 17).map(Number)
  } catch {
    return []
  }
}

function serverCpuMs(): number {
  const pid = server.pid()
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []
  return [...children, pid].flatMap(ticksOf).reduce((sum, ticks) => sum + ticks * 10, 0)
}

/** Every transaction that writes takes the next id. */
const WRITES = `SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS commits,
  (pg_current_wal_insert_lsn() - '0/0') / 1024 AS wal`

async function measure(daemons: number, to: string, shape: Shape) {
  await using running = new AsyncDisposableStack()
  const url = newDatabase(server.url)
  const { path } = running.use(scratchVillage(models.url, shape))
  fs.writeFileSync(`${path}/.env`, `VILLAGE_DATABASE_URL=${url}\n`)
  const all = await Promise.all(Array.from({ length: daemons }, async () => running.use(await daemon(path))))
  while (!isBalanced(url, daemons)) await sleep(100)

  const send = (count: number) =>
    repeat(count, CLIENTS * daemons, async (index) => {
      const reply = await all[index % daemons]!.post("/v1/requests", { message: `job ${index}`, to, wait: true })
      assert.equal(JSON.parse(reply).status, "answered")
    })
  const sample = (): Record<string, number> => ({
    ...rowsOf(url, WRITES)[0],
    daemons: all.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
    server: serverCpuMs(),
  })
  const requests = REQUESTS * daemons
  await send(requests / 10)
  const [before, began] = [sample(), performance.now()]
  await send(requests)
  const perSecond = requests / ((performance.now() - began) / 1000)
  const each = Object.entries(sample()).map(([key, value]) => ((value - before[key]!) / requests).toFixed(1))
  console.log(`| ${shape.model ?? "instant"}, to ${to} | ${daemons} | ${perSecond.toFixed(1)} | ${each.join(" | ")} |`)
  return perSecond
}

console.log("| Model | Daemons | Requests/s | Commits | WAL, KiB | Daemons' CPU, ms | Server's CPU, ms |")
// Low enough that the model is the limit, and not two cores shared by the daemons, the server and the clients.
const slow = { model: "slow-500", models: { maxConcurrency: 8 } }
const [one, three] = [await measure(1, "s0", slow), await measure(3, "s0", slow)]
await measure(3, "s0", {})
await measure(3, "front", {})
console.log(`Three daemons have ${(three / one).toFixed(2)} times the throughput of one.`)
assert.ok(three / one >= 2.5)
