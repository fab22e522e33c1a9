// The daemon is killed again and again in the middle of its jobs. `KILLS=200` runs the long form.
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { serve } from "./support/daemon.ts"
import { desk, deskAnswers } from "./support/desk.ts"
import { callTool } from "./support/replies.ts"
import { makeVillage } from "./support/village.ts"

const KILLS = Number(process.env.KILLS ?? 8)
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

test(
  `after ${KILLS} kills at random points every acknowledged request ends, no finished step is repeated and no line is written twice`,
  { timeout: 120_000 + KILLS * 10_000 },
  async () => {
    const made = new Map<string, Set<string>>()
    const repeated = []
    let onCall = () => {}
    function called(text: string, call: string): string {
      const [job] = /job-\d+/.exec(text)
      const calls = made.get(job) ?? new Set()
      if (FOLLOWED_BY[call].some((later) => calls.has(later))) repeated.push(`${job} ${call}`)
      made.set(job, calls.add(call))
      onCall()
      return job
    }
    const step =
      (id, first) =>
      ({ message, results }) => {
        const job = called(message, `${id} ${results.length + 1}`)
        return results[0] ?? first(job)
      }
    const appender = (id) => ({
      workDir: id,
      script: step(id, (job) => callTool("file", { op: "append", path: "lines.txt", content: `${job}\n` })),
    })
    const v = await makeVillage(
      desk({
        servants: {
          luna: { connectedAgents: ["desk"], script: step("luna", (job) => callTool("judge_desk", { message: job })) },
          ix: appender("ix"),
          zari: appender("zari"),
        },
        decide: ({ state }) => (called(state.message, "desk"), deskAnswers("both")),
        files: { "ix/lines.txt": "", "zari/lines.txt": "" },
      }),
    )

    const acknowledged = new Map<string, string>()
    const points = await fc.sample(
      fc.record(
        { calls: fc.integer({ min: 1, max: 7 * JOBS_PER_LIFE }), lateMs: fc.nat(6) },
        { noNullPrototype: true },
      ),
      {
        seed: 2027,
        numRuns: KILLS,
        unbiased: true,
      },
    )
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
    const answers = new Map()
    for (const [job, request] of acknowledged) {
      const { status, answer, partial, routes } = await daemon.ended(request)
      expect({ job, status, partial, routes: routes.length }).toEqual({
        job,
        status: "answered",
        partial: false,
        routes: 1,
      })
      answers.set(job, answer)
    }
    expect(acknowledged.size).toBeGreaterThan(KILLS)
    expect(repeated).toEqual([])
    for (const [section, id] of ["ix", "zari"].entries()) {
      const lines = v.read(`${id}/lines.txt`).split("\n").filter(Boolean)
      expect(lines).toEqual([...new Set(lines)])
      // A line is missing only where the model was told that the outcome is unknown.
      for (const [job, answer] of answers)
        if (!lines.includes(job)) expect(answer.split("## zari")[section]).toMatch(/outcome.*unknown/)
    }
  },
)
