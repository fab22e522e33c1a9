// Village beside its peers: npm run bench [-- --peers ai-sdk,pi --only routed,start --samples 3 --warm-ups 10 --chart FILE]
import { execFile } from "node:child_process"
import * as fs from "node:fs"
import * as os from "node:os"
import * as path from "node:path"
import { parseArgs, promisify } from "node:util"
import { startInstantModels } from "../support/instant-models.ts"
import { writeVillage } from "../support/workspace.ts"
import { chart, type Comparison, rounded } from "./chart.ts"
import { installPeers, NODE } from "./install-peers.ts"
import { workloads } from "./workloads.js"

const { values: flags } = parseArgs({
  options: {
    peers: { type: "string", default: "ai-sdk,pi,openai-agents,langgraph,mastra" },
    only: { type: "string", default: Object.keys(workloads).join() },
    samples: { type: "string", default: "3" },
    "warm-ups": { type: "string", default: "1" },
    chart: { type: "string" },
  },
})
const contenders = ["village", ...flags.peers.split(",").filter(Boolean)]
const NO_TELEMETRY = { NODE_ENV: "production", DO_NOT_TRACK: "1", MASTRA_TELEMETRY_DISABLED: "1", MASTRA_OFFLINE: "1" }

async function sample(contender: string, name: string): Promise<number> {
  const { model, width = 1 } = workloads[name]
  using models = await startInstantModels()
  using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "village-bench-"))
  const solo = { id: "solo", enabledTools: model.startsWith("calls") ? ["work"] : [], maxToolIterations: 250 }
  // Every workload has the fan-out's 32 specialists, since a village of two would flatter the others.
  writeVillage(folder.path, models.url, { model, specialists: 32, fanOut: width > 1, servants: [solo] })
  const args = [
    "--expose-gc",
    path.join(import.meta.dirname, "sample.js"),
    contender,
    name,
    models.url,
    flags["warm-ups"],
  ]
  const { stdout } = await promisify(execFile)(NODE, args, { cwd: folder.path, env: NO_TELEMETRY })
  return Number(stdout.trim().split("\n").at(-1))
}

const ratioOf = ([village, ...peers]: ReadonlyArray<number>): number => village! / Math.min(...peers)

installPeers()

console.log(`| Workload | ${contenders.join(" | ")} | Village ÷ best peer |\n|${"---|".repeat(contenders.length + 2)}`)
const comparisons: Array<Comparison> = []
for (const name of flags.only.split(",")) {
  // The contenders take turns, so that a slow spell of the machine falls on them all.
  const rounds: Array<Array<number>> = []
  for (let round = 0; round < Number(flags.samples); round++) {
    const figures: Array<number> = []
    for (const contender of contenders) figures.push(await sample(contender, name))
    rounds.push(figures)
  }
  const best = contenders.map((_, index) => Math.min(...rounds.map((figures) => figures[index]!)))
  const { title, unit } = workloads[name]
  // One lucky sample can make the best figures' ratio, so the rounds' own ratios are shown beside it.
  const ratios = rounds.map(ratioOf)
  const range = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2)).join("–")
  console.log(`| ${title} (${unit}) | ${best.map(rounded).join(" | ")} | ${ratioOf(best).toFixed(2)} (${range}) |`)
  comparisons.push({ title, unit, figures: contenders.map((contender, index) => [contender, best[index]!]) })
}
if (flags.chart) fs.writeFileSync(flags.chart, chart(comparisons))
