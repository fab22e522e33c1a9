// What is measured. `chats` is how many model calls one job must make, and is checked.
import assert from "node:assert/strict"
import { setTimeout as sleep } from "node:timers/promises"

const routed = { model: "plain", judged: true, chats: 3 }

/** CPU time of the whole process, its compiler and collector threads included, for each job after the warm-up. */
const cpuPerJob = ({ warmUp, jobs, atOnce = 1 }) =>
  async function (job, { counts, chats, warmUps }) {
    async function run(total, lanes) {
      let left = total
      const lane = async () => {
        while (left-- > 0) await job()
      }
      await Promise.all(Array.from({ length: lanes }, lane))
    }
    await run(warmUp * warmUps, 1)
    const before = process.cpuUsage()
    await run(jobs, atOnce)
    const { user, system } = process.cpuUsage(before)
    assert.equal((await counts()).chats, (warmUp * warmUps + jobs) * chats)
    return (user + system) / 1000 / jobs
  }

async function streamed(job) {
  let pieces = 0
  await job((text) => (pieces += text ? 1 : 0))
  assert.equal(pieces, 2000)
}

async function heapPerJob(job, { counts }) {
  const park = async (total) => {
    for (let parked = 50; parked <= total; parked += 50) {
      for (let i = 0; i < 50; i++) waiting.push(job())
      while ((await counts()).held < parked) await sleep(5)
    }
  }
  const heap = async () => {
    await globalThis.gc({ type: "major", execution: "async" })
    return process.memoryUsage().heapUsed
  }
  const waiting = []
  await park(50)
  await Promise.all([counts(true), ...waiting.splice(0)])
  const before = await heap()
  await park(2000)
  return ((await heap()) - before) / 2000 / 1024
}

export const workloads = {
  routed: {
    title: "Routed job, one at a time",
    unit: "ms CPU",
    ...routed,
    measure: cpuPerJob({ warmUp: 300, jobs: 500 }),
  },
  crowd: {
    title: "Routed job, 64 at once",
    unit: "ms CPU",
    ...routed,
    measure: cpuPerJob({ warmUp: 800, jobs: 2000, atOnce: 64 }),
  },
  fanout: {
    title: "Fan-out to 32",
    unit: "ms CPU",
    ...routed,
    width: 32,
    chats: 34,
    measure: cpuPerJob({ warmUp: 10, jobs: 20 }),
  },
  rounds: {
    title: "200 tool rounds",
    unit: "ms CPU",
    model: "calls-200",
    chats: 201,
    measure: cpuPerJob({ warmUp: 2, jobs: 2 }),
  },
  stream: {
    title: "2,000 streamed pieces",
    unit: "ms CPU",
    model: "pieces-2000",
    chats: 1,
    measure: (job, context) => cpuPerJob({ warmUp: 3, jobs: 5 })(() => streamed(job), context),
  },
  heap: { title: "Heap per waiting job", unit: "KB", ...routed, model: "held", measure: heapPerJob },
  start: {
    title: "Cold start to the first answer",
    unit: "ms",
    ...routed,
    measure: async (job) => {
      assert.equal(await job(), "ok")
      return performance.now()
    },
  },
}
