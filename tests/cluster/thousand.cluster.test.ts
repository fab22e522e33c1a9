import { randomUUID } from "node:crypto"
import { setTimeout } from "node:timers/promises"
import { expect, onTestFinished, test, vi } from "vitest"
import { until } from "../support/command.ts"
import { callTool, type ChatCall, hang } from "../support/replies.ts"
import { callerOf, makeCluster } from "./cluster.ts"
import { startPostgres } from "./postgres.ts"

const REQUESTS = 1000
const CLIENTS = 40
const [STEADY, KILLED, PAUSED] = [0, 1, 2]

const jobOf = ({ message }: ChatCall) => /job-\d+/.exec(message)![0]
/** A job's four model calls, in order: Luna's first two rounds, Ix, and Luna's last. */
const stepOf = ({ model, results }: ChatCall) => (model === "ix" ? 2 : [0, 1, 3][results.length])

test("1,000 requests all end while a daemon is killed, one is paused past its lease and the database restarts", async () => {
  const server = await startPostgres()
  onTestFinished(server.remove)

  /** The daemon that is about to fail gets no more answers, so that it has requests to lose. */
  let doomed: { daemon: number; stranded: Set<string> } | undefined
  const reply = (answer) => (call: ChatCall) => {
    if (callerOf(call) !== doomed?.daemon) return setTimeout(20, answer(call))
    doomed.stranded.add(jobOf(call))
    return hang()
  }
  // No two replies are the same, so a step that ran again would show.
  const luna = reply(
    (call: ChatCall) =>
      [
        callTool("file", { op: "append", path: "ledger", content: `${jobOf(call)} ${randomUUID()}\n` }),
        callTool("ask_ix", { message: `${jobOf(call)} ${randomUUID()}` }),
        call.results[1],
      ][call.results.length],
  )
  const { daemons, chats, read, rows, balanced } = await makeCluster(
    3,
    {
      servants: {
        luna: { workDir: "work", connectedAgents: ["ix"], script: luna },
        ix: { script: reply((call: ChatCall) => `${jobOf(call)} ${randomUUID()}`) },
      },
      files: { "work/ledger": "" },
    },
    server.url,
  )

  // Clients go to any daemon, and to the next with the same key if that one fails them.
  const acknowledged = new Map<string, string>()
  let refusals = 0
  async function submit(message: string, attempt: number): Promise<string> {
    const options = { headers: { "idempotency-key": message }, signal: AbortSignal.timeout(3000) }
    const response = await daemons[attempt % 3].fetch("/v1/requests", { message }, options).catch(() => undefined)
    if (response?.status === 202) return (await response.json()).request
    if (response) refusals++
    expect(response?.status ?? 503).toBe(503)
    return setTimeout(100).then(() => submit(message, attempt + 1))
  }
  let next = 0
  const submitUpTo = (end: number) =>
    Promise.all(
      Array.from({ length: CLIENTS }, async () => {
        for (let job; next < end;) acknowledged.set((job = `job-${next++}`), await submit(job, next))
      }),
    )

  /** Gives the time until others had taken up all that the daemon was stranded with. */
  async function failover(daemon: number, signal: NodeJS.Signals, upTo: number): Promise<number> {
    const stranded = new Set<string>()
    const clients = submitUpTo(upTo)
    await until(() => next > upTo - 150)
    doomed = { daemon, stranded }
    await until(() => stranded.size >= 5)
    daemons[daemon].child.kill(signal)
    const [since, seen] = [performance.now(), chats.length]
    const resumed = () => new Set(chats.slice(seen).flatMap((call) => (callerOf(call) === daemon ? [] : jobOf(call))))
    await until(() => stranded.isSubsetOf(resumed()))
    const took = Math.round(performance.now() - since)
    doomed = undefined
    await clients
    return took
  }

  const afterKill = await failover(KILLED, "SIGKILL", 300)
  await balanced(2)
  const afterPause = await failover(PAUSED, "SIGSTOP", 600)
  daemons[PAUSED].child.kill("SIGCONT")
  await balanced(2)

  const clients = submitUpTo(REQUESTS)
  await until(() => next > 750)
  await server.crash()
  await until(() => refusals > CLIENTS)
  await server.start()
  await clients
  const allEnded = () => rows("SELECT 1 FROM requests WHERE result IS NULL").length === 0
  await vi.waitUntil(allEnded, { timeout: 180_000, interval: 250 })

  expect(rows("SELECT id FROM requests")).toHaveLength(REQUESTS)
  for (const [job, request] of acknowledged) {
    const { status, answer } = await daemons[STEADY].ended(request)
    expect([status, answer]).toEqual(["answered", expect.stringContaining(`${job} `)])
  }

  // A side effect happens once, or the model is told that nobody knows whether it did.
  const written = read("work/ledger").match(/job-\d+/g)
  expect(written).toHaveLength(new Set(written).size)
  const inDoubt = chats.filter(({ results }) => results[0]?.includes("outcome of this call is unknown")).map(jobOf)
  expect(new Set([...written, ...inDoubt]).size).toBe(REQUESTS)

  // A step has finished once the next has begun. Only a call that was already on its way when its daemon was paused
  // may come after that, and every call of a step builds on the same earlier replies.
  // A mark of the kind `process` belongs to no step, and is left each time that a request is resumed.
  const repeated =
    "SELECT step, kind FROM steps WHERE kind <> 'process' GROUP BY request, step, kind HAVING count(*) > 1"
  expect(rows(repeated)).toEqual([])
  for (const calls of Map.groupBy(chats, jobOf).values()) {
    const steps = calls.filter((call) => callerOf(call) !== PAUSED).map(stepOf)
    expect(steps).toEqual(steps.toSorted((a, b) => a - b))
    const nonces = calls.flatMap(({ body }) => JSON.stringify(body).match(/\w{8}(-\w{4}){3}-\w{12}/g) ?? [])
    expect(new Set(nonces).size).toBe(3)
  }

  const again = chats.length - 4 * REQUESTS
  console.log({ afterKill, afterPause, modelCallsMadeAgain: again, sideEffectsInDoubt: new Set(inDoubt).size })
  expect(Math.max(afterKill, afterPause)).toBeLessThan(10_000)
})
