// Processes are killed again and again in the middle of their jobs. `KILLS=200` runs the long form.
import * as fc from "fast-check"
import { describe, expect, test } from "vitest"
import { until } from "./support/command.ts"
import { serve } from "./support/daemon.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { callTool, hang } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const KILLS = Number(process.env.KILLS ?? 8)
const LONG = { timeout: 120_000 + KILLS * 10_000 }
const JOBS_PER_LIFE = 3

/** Each model call of a job, with the calls that cannot be made until it has finished. */
const FOLLOWED_BY = {
  "luna 1": ["desk", "ix 1", "ix 2", "zari 1", "zari 2", "luna 2"],
  desk: ["ix 1", "ix 2", "zari 1", "zari 2", "luna 2"],
  "ix 1": ["ix 2", "luna 2"],
  "zari 1": ["zari 2", "luna 2"],
  "ix 2": ["luna 2"],
  "zari 2": ["luna 2"],
  "luna 2": [],
}

const sample = (record, numRuns) =>
  fc.sample(fc.record(record, { noNullPrototype: true }), { seed: 2027, numRuns, unbiased: true })

/**
 * Luna hands each job to a judge, which sends it to two servants that each append it to a file. `onCall` gets the key that
 * a call was made with. It is not told of a third try at one call, since to kill that is to make a crash loop.
 */
async function jobVillage(onCall: (key: string) => void, workDirs = { ix: "ix", zari: "zari" }) {
  const made = new Map<string, Array<string>>()
  const repeated = []
  function called(text: string, call: string, key = ""): string {
    const [job] = /job-\d+/.exec(text)
    const calls = made.get(job) ?? []
    if (FOLLOWED_BY[call].some((later) => calls.includes(later))) repeated.push(`${job} ${call}`)
    made.set(job, [...calls, call])
    if (calls.filter((earlier) => earlier === call).length < 2) onCall(key.replace("Bearer ", ""))
    return job
  }
  const step =
    (id, first) =>
    ({ message, results, headers }) => {
      const job = called(message, `${id} ${results.length + 1}`, headers.authorization)
      return results[0] ?? first(job)
    }
  const appender = (id) => ({
    workDir: workDirs[id],
    script: step(id, (job) => callTool("file", { op: "append", path: `${id}.txt`, content: `${job}\n` })),
  })
  const fileOf = (id) => `${workDirs[id]}/${id}.txt`
  const v = await makeVillage(
    desk({
      servants: {
        luna: { connectedAgents: ["desk"], script: step("luna", (job) => callTool("judge_desk", { message: job })) },
        ix: appender("ix"),
        zari: appender("zari"),
      },
      decide({ state }) {
        called(state.message, "desk")
        return deskAnswers("both")
      },
      model: { apiKeyEnv: "PROCESS_KEY" },
      env: { PROCESS_KEY: "any" },
      files: { [fileOf("ix")]: "", [fileOf("zari")]: "" },
    }),
  )

  /** Takes the results by job. */
  function expectEachDoneOnce(results: Map<string, object>): void {
    for (const [job, result] of results)
      expect(result, `${job}: ${result.error}`).toMatchObject({
        status: "answered",
        partial: false,
        routes: [{ judge: "desk" }],
      })
    expect(repeated).toEqual([])
    for (const [section, id] of ["ix", "zari"].entries()) {
      const lines = v.read(fileOf(id)).split("\n").filter(Boolean)
      expect(lines).toEqual([...new Set(lines)])
      // A line is missing only where the model was told that the outcome is unknown.
      for (const [job, { answer }] of results)
        if (!lines.includes(job)) expect(answer.split("## zari")[section]).toMatch(/outcome.*unknown/)
    }
  }
  return { ...v, made, expectEachDoneOnce }
}

test(
  `after ${KILLS} kills at random points every acknowledged request ends, no finished step is repeated and no line is written twice`,
  LONG,
  async () => {
    let onCall = () => {}
    const v = await jobVillage(() => onCall())
    const acknowledged = new Map<string, string>()
    const points = await sample({ calls: fc.integer({ min: 1, max: 7 * JOBS_PER_LIFE }), lateMs: fc.nat(6) }, KILLS)
    for (const [life, { calls, lateMs }] of points.entries()) {
      const daemon = await serve(v)
      let left = calls
      onCall = () => {
        if (--left === 0) setTimeout(() => daemon.child.kill("SIGKILL"), lateMs)
      }
      const sending = Array.from({ length: JOBS_PER_LIFE }, async (_, i) => {
        const job = `job-${life * JOBS_PER_LIFE + i}`
        // Two of them share their inboxes, with each other and with what earlier lives left.
        const request = await daemon
          .submit(job, i > 0 ? { conversation: `room-${life >> 2}` } : {})
          .catch(() => undefined)
        if (request) acknowledged.set(job, request)
      })
      await Promise.all([...sending, daemon.done])
    }

    const daemon = await serve(v)
    const results = new Map()
    for (const [job, request] of acknowledged) results.set(job, await daemon.ended(request))
    expect(acknowledged.size).toBeGreaterThan(KILLS)
    v.expectEachDoneOnce(results)
  },
)

test(
  `${KILLS} kills of three processes that share one conversation leave nothing stuck, lost or repeated`,
  LONG,
  async () => {
    const points = await sample({ calls: fc.integer({ min: 1, max: 8 }), lateMs: fc.nat(6), aim: fc.nat(5) }, KILLS)
    const NAMES = ["daemon", "runner", "resumer"]
    const children = new Map()
    let [jobs, kills, calls] = [0, 0, 0]
    const v = await jobVillage(
      (caller) => {
        const point = points[kills]
        if (!point || !children.has(caller) || ++calls !== point.calls) return
        // Mostly the process that is at work, and sometimes one that waits for it.
        const victim = children.get(NAMES[point.aim]) ?? children.get(caller)
        setTimeout(() => {
          if (victim.kill("SIGKILL")) kills++
          calls = 0
        }, point.lateMs)
      },
      { ix: "work", zari: "work" },
    )

    const acknowledged = []
    const room = { conversation: "room" }
    async function keepRunning(name: string, live: (launch: object) => Promise<unknown>): Promise<void> {
      while (kills < KILLS) {
        await live({ env: { PROCESS_KEY: name } })
        children.delete(name)
      }
    }
    const command = (name, argsOf) =>
      keepRunning(name, async (launch) => {
        const { child, done } = v.start(argsOf(), launch)
        children.set(name, child)
        expect(await done).toMatchObject({ code: expect.toBeOneOf([0, null]) })
      })
    const run = () => ["run", "--conversation", "room", `job-${jobs++}`]
    let turns = 0
    await Promise.all([
      keepRunning("daemon", async (launch) => {
        const daemon = await serve(v, [], launch)
        children.set("daemon", daemon.child)
        const work = async () => {
          while (kills < KILLS) {
            const job = `job-${jobs++}`
            const request = await daemon.submit(job, room)
            acknowledged.push(job)
            await daemon.ended(request)
          }
        }
        await work().catch((error) => expect(daemon.child.killed, error).toBe(true))
        if (daemon.child.killed) await daemon.done
      }),
      command("runner", run),
      command("resumer", () => (turns++ % 2 ? ["resume"] : run())),
    ])

    await serve(v)
    expect(await v.cli("resume")).toMatchObject({ code: 0 })
    const { requests, exchanges } = await until(async () => {
      const { json } = await v.cli("conversation", "export", "room")
      return json.requests.every(({ result }) => result) && json
    })
    const results = new Map(requests.map(({ message, result }) => [message, result]))
    expect([...results.keys()]).toEqual(expect.arrayContaining([...acknowledged, ...v.made.keys()]))
    v.expectEachDoneOnce(results)
    expect(exchanges.map(({ request, agent }) => `${request} ${agent}`).sort()).toEqual(
      requests.flatMap(({ id }) => ["ix", "luna", "zari"].map((agent) => `${id} ${agent}`)).sort(),
    )
  },
)

describe("a request that brings its process down", () => {
  /** A model that kills the latest process whenever it is sent `poison`, and otherwise does what `other` says. */
  async function poisoned(other = () => "fine") {
    let current
    const script = ({ message }) => {
      if (!message.includes("poison")) return other()
      current.child.kill("SIGKILL")
      return hang()
    }
    const v = await makeVillage({ servants: { ix: { script } } })
    const start = (...args) => (current = v.start(args))
    const crashes = () => v.chats.filter(({ message }) => message.includes("poison")).length
    return { ...v, start, crashes }
  }

  test("is failed after the third time, with that reason", async () => {
    const v = await poisoned()
    for (const args of [["run", "poison"], ["resume"], ["resume"]]) await v.start(...args).done
    const { code, json } = await v.start("resume", "--json").done
    expect([code, json.status, v.crashes()]).toEqual([1, "failed", 3])
    expect(json.error).toMatch(/brought its process down three times/)
  })

  test("takes with it no request that was only beside it", async () => {
    let isSlow = true
    const v = await poisoned(() => (isSlow ? hang() : "fine"))
    const innocent = v.start("run", "innocent")
    await until(() => v.chats.length === 1)
    innocent.child.kill("SIGKILL")
    await Promise.all([innocent.done, v.start("run", "poison").done])
    for (const _ of [2, 3]) await v.start("resume").done
    isSlow = false
    let last
    do last = await v.start("resume", "--json").done
    while (last.code === null)
    expect(v.crashes()).toBeLessThanOrEqual(6)
    const { json } = await v.cli("conversation", "list", "--json")
    const ended = await Promise.all(json.map(({ conversation }) => v.cli("conversation", "export", conversation)))
    expect(ended.map(({ json: { requests } }) => requests[0].result.status)).toEqual(["failed", "answered"])
  })
})

test("a request that gets a step further between kills is never taken for their cause", async () => {
  const script = ({ results }) => {
    if (v.chats.length % 2 === 1) return results.length < 4 ? callTool("room_log", { skip: results.length }) : "done"
    current.child.kill("SIGKILL")
    return hang()
  }
  const v = await makeVillage({ servants: { ix: { script } } })
  let current = v.start(["run", "go"])
  let kills = 0
  for (; (await current.done).code === null; kills++) current = v.start(["resume"])
  expect([kills, current.output.stdout]).toEqual([4, "done\n"])
})

test("`cancel` says that a suspended run has not heard it, and the run is cancelled when it goes on", async () => {
  const v = await makeVillage({ servants: { ix: { script: hang } } })
  const run = v.start(["run", "--json", "go"])
  await until(() => v.chatsOf("ix").length > 0)
  const [{ conversation: request }] = (await v.cli("conversation", "list", "--json")).json
  run.child.kill("SIGSTOP")
  expect(await v.cli("cancel", request)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/suspended/),
  })
  run.child.kill("SIGCONT")
  expect((await run.done).json.status).toBe("cancelled")
})
