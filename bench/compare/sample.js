// One measurement, in a new process: node sample.js CONTENDER WORKLOAD URL WARM_UPS. Plain JavaScript, so nothing else is loaded.
import { jobOn } from "./jobs.js"
import { workloads } from "./workloads.js"

const [contender, name, url, warmUps] = process.argv.slice(2)
const workload = workloads[name]
const counts = async (release) => (await import("../support/instant-models.ts")).countsAt(url, release)

console.log(
  await workload.measure(await jobOn(contender, url, workload), {
    counts,
    chats: workload.chats,
    warmUps: Number(warmUps),
  }),
)
process.exit()
