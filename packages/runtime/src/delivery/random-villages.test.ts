import { makeBudget } from "@village/core/budget/budget"
import { mostInputTokens } from "@village/core/budget/input-bound"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as TestClock from "effect/testing/TestClock"
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { elapse, sendsTo, settle, stage } from "../../../../tests/support/stage.ts"

const IDS = ["a", "b", "c", "d", "e"]
const someone = fc.constantFrom(...IDS)
const several = fc.uniqueArray(someone, { minLength: 1, maxLength: 3 })

const village = fc.record({
  edges: fc.array(fc.subarray(IDS, { minLength: 1 }), { minLength: IDS.length, maxLength: IDS.length }),
  judged: several,
  moves: fc.array(
    fc.record({
      does: fc.constantFrom("answer", "answer", "ask", "ask", "plan", "judge", "transfer"),
      to: several,
      secs: fc.nat(3),
    }),
    { minLength: 7, maxLength: 23 },
  ),
  requests: fc.array(fc.record({ to: fc.constantFrom(...IDS, "gate"), cancelAt: fc.option(fc.nat(6), { freq: 2 }) }), {
    minLength: 1,
    maxLength: 4,
  }),
  budget: fc.constantFrom(6000, 7000, 20_000, 1_000_000, 1_000_000),
  maxConcurrency: fc.constantFrom(1, 100),
})

/** Each servant's move follows from its message alone, so that it is the same on every run. `seen` is told of each. */
function randomStage(
  { edges, judged, moves, budget, maxConcurrency, folders = [], gates },
  seen = (_chat, _targets) => {},
) {
  const script = (reach) => (chat) => {
    const path = /job\S*/.exec(chat.message)[0]
    const { does, to, secs } =
      moves[[...path].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 9973, 0) % moves.length]
    const targets = to.filter((id) => id !== chat.agent && reach.includes(id))
    const message = (id) => ({ message: `${path}/${chat.agent}${id}` })
    const [calls, waitsOn] = {
      answer: [[], []],
      ask: [targets.map((id) => [`ask_${id}`, message(id)]), targets],
      plan: [[["plan", { tasks: targets.map((id) => ({ to: id, ...message(id) })) }]], targets],
      judge: [[["judge_gate", message("?")]], judged],
      transfer: [targets.map((id) => [`transfer_to_${id}`, message(id)]), []],
    }[chat.round > 1 ? "answer" : does]
    const reply = {
      text: "done",
      calls,
      usage: { inputTokens: mostInputTokens(chat), outputTokens: chat.maxOutputTokens >> (secs % 2 ? 4 : 0) },
    }
    return Effect.map(Effect.sleep(secs * 1000), () => {
      seen({ ...chat, path }, waitsOn)
      return reply
    })
  }
  return stage({
    servants: Object.fromEntries(
      IDS.map((id, i) => [
        id,
        { connectedAgents: [...edges[i], "gate"], enabledTools: [], ...folders[i], script: script(edges[i]) },
      ]),
    ),
    judges: { gate: sendsTo(...judged) },
    model: { maxOutputTokens: 300, maxConcurrency },
    // Nothing but the cycle check can end a deadlock here.
    world: { tokenBudget: budget, maxHops: 4, askTimeoutSecs: 1e6, gates },
  })
}

const forAll = (arbitrary, numRuns, holds) =>
  fc.assert(
    fc.asyncProperty(arbitrary, (value) =>
      Effect.runPromise(Effect.gen(() => holds(value)).pipe(Effect.scoped, Effect.provide(TestClock.layer()))),
    ),
    { seed: 2027, numRuns },
  )

const submitAll = (running, requests, requester?) =>
  Effect.forEach(requests, ({ to }, i) => running.submit({ message: `job${i}`, to, conversation: "room" }, requester))

test("in a random village every request ends, only cycles are refused, the budget holds and nothing is left over", async () => {
  const refusals = new Set()
  await forAll(village, 60, function* (spec) {
    // Who is waiting on whom, worked out from what the models asked for and not from the runtime's own graph.
    const waits = new Map()
    const senders = new Map()
    const falseCycles = []
    const stopWaiting = (waiter, on) =>
      waits.set(
        waiter,
        waits.get(waiter)?.filter((id) => id !== on),
      )
    const onEvent = (record) => {
      const { event, agent, request, step } = record
      if (event === "turn start") senders.set(request + step, record.from)
      if (event === "turn") waits.delete(agent)
      if (event === "turn" && !transferred.has(request + step)) stopWaiting(senders.get(request + step), agent)
      if (event === "handoff") transferred.add(`${request}${step}.1.0.0`)
      if (event !== "ask refused") return
      const { chain, reason } = record
      refusals.add(reason)
      const isCycle = chain.at(-1) === agent && chain.slice(1).every((id, i) => waits.get(chain[i])?.includes(id))
      if (reason === "circular" && !isCycle) falseCycles.push(record)
      stopWaiting(agent, record.to)
    }
    const transferred = new Set()
    const v = randomStage(spec, (chat, targets) => waits.set(chat.agent, targets))
    const running = yield* v.open()
    const budget = makeBudget("tokens", 200_000, "shared")
    const accepted = yield* submitAll(running, spec.requests, { budget, onEvent })

    for (let second = 0; second < 1000 && running.running() > 0; second++) {
      for (const [i, { cancelAt }] of spec.requests.entries())
        if (cancelAt === second) yield* running.cancel(accepted[i].request)
      yield* elapse(1)
    }
    expect(running.running()).toBe(0)
    expect(falseCycles).toEqual([])
    const results = yield* Effect.all(accepted.map(({ result }) => result))
    for (const { status, usage } of results) {
      expect(["answered", "cancelled", "budget_exhausted"]).toContain(status)
      expect(usage.spend).toBeLessThanOrEqual(spec.budget)
    }
    expect(budget).toMatchObject({ reserved: 0, inFlight: 0 })
    expect([...(budget.waiters ?? [])]).toEqual([])
    expect(budget.spent).toBe(results.reduce((sum, { usage }) => sum + usage.spend, 0))
    expect(budget.spent).toBeLessThanOrEqual(budget.limit)
    expect(v.chats.filter(({ state }) => state === "running")).toEqual([])
    expect(v.named("turn")).toHaveLength(v.named("turn start").length)
    // While any turn or attempt is left, a fiber sleeps on its deadline.
    yield* elapse(1)
    expect(yield* TestClock.testClockWith((clock) => Effect.succeed(clock.stateUnsafe().sleeps))).toEqual([])
  })
  expect(refusals).toEqual(new Set(["circular", "budget", "hop_limit"]))
})

test("a random village that is stopped and resumed, again and again, repeats no step and loses no request", () =>
  forAll(fc.tuple(village, fc.array(fc.nat(4), { minLength: 1, maxLength: 4 })), 40, function* ([spec, stops]) {
    const finished = []
    const v = randomStage({ ...spec, budget: 1e9 }, ({ agent, path, round }) =>
      finished.push(`${agent} ${path} ${round}`),
    )
    let accepted
    for (const seconds of stops) {
      const scope = yield* Scope.make()
      const running = yield* Scope.provide(v.open({ origin: "daemon" }), scope)
      if (accepted) yield* running.resume()
      else accepted = yield* submitAll(running, spec.requests)
      for (let second = 0; second < seconds; second++) yield* elapse(1)
      yield* settle
      yield* Scope.close(scope, Exit.void)
    }
    const last = yield* v.open({ origin: "daemon" })
    yield* last.resume()
    for (let second = 0; second < 1000 && last.running() > 0; second++) yield* elapse(1)

    for (const { request } of accepted) {
      const spend = v.named("model").reduce((sum, record) => sum + (record.request === request ? record.spend : 0), 0)
      expect(yield* last.status(request)).toMatchObject({ status: "answered", usage: { spend } })
    }
    expect(finished).toEqual([...new Set(finished)])
    const announced = v.events
      .filter(({ event }) => event !== "model")
      .map(({ request, step, event }) => `${request} ${step} ${event}`)
    expect(announced).toEqual([...new Set(announced)])
    // One turn at a time, across every restart.
    for (const id of IDS) {
      const turns = v.events
        .filter(({ agent, event }) => agent === id && event.startsWith("turn"))
        .map(({ event }) => event)
      expect(turns.join()).toMatch(/^(turn start,turn,?)*$/)
    }
  }))

test("with a gate on, whichever conversations share folders, every request ends and no writer works beside anyone in its folder", () => {
  const writer = (workDir) => ({ workDir, enabledTools: ["file"] })
  const folder = fc.constantFrom({}, writer("."), writer("x"), writer("y"), { workDir: "x", readOnly: true })
  const folders = fc.array(folder, { minLength: IDS.length, maxLength: IDS.length })
  const requests = fc.array(fc.record({ to: someone, conversation: fc.constantFrom("one", "two", "three") }), {
    minLength: 3,
    maxLength: 6,
  })
  return forAll(fc.tuple(village, folders, requests), 30, function* ([spec, folders, requests]) {
    const clash = (a, b) =>
      a.workDir &&
      b.workDir &&
      !(a.readOnly && b.readOnly) &&
      (a.workDir === b.workDir || a.workDir === "." || b.workDir === ".")
    const overlaps = []
    const v = randomStage({ ...spec, folders, budget: 1_000_000, maxConcurrency: 100, gates: {} }, () => {
      const atWork = v.chats.filter(({ state }) => state === "running").map(({ agent }) => folders[IDS.indexOf(agent)])
      overlaps.push(...atWork.filter((one, i) => atWork.slice(i + 1).some((other) => clash(one, other))))
    })
    const running = yield* v.open()
    let unanswered = requests.length
    const accepted = yield* Effect.forEach(requests, (request, i) =>
      running.submit({ ...request, message: `job${i}` }, { onAnswer: () => unanswered-- }),
    )
    for (let second = 0; second < 1000; second++) if (unanswered > 0) yield* elapse(1)
    expect([unanswered, overlaps]).toEqual([0, []])
    for (const { result } of accepted) yield* result
  })
})

test("whatever separate processes leave in a conversation ends on resume, with never two writers in one folder", () => {
  const folder = fc.constantFrom({}, { workDir: "." }, { workDir: "judges" }, { workDir: "judges", readOnly: true })
  const folders = fc.array(folder, { minLength: IDS.length, maxLength: IDS.length })
  const lives = fc.array(fc.record({ to: someone, seconds: fc.nat(5), resumes: fc.boolean() }), {
    minLength: 2,
    maxLength: 4,
  })
  return forAll(fc.tuple(village, folders, lives), 30, function* ([spec, folders, lives]) {
    const v = randomStage({ ...spec, folders, budget: 1_000_000 })
    const requests = []
    for (const [i, { to, seconds, resumes }] of lives.entries()) {
      const scope = yield* Scope.make()
      const running = yield* Scope.provide(v.open({ origin: "daemon" }), scope)
      requests.push((yield* running.submit({ message: `job${i}`, to, conversation: "room" })).request)
      if (resumes) yield* running.resume()
      for (let second = 0; second < seconds; second++) yield* elapse(1)
      yield* settle
      yield* Scope.close(scope, Exit.void)
    }
    const last = yield* v.open()
    yield* last.resume()
    for (let second = 0; second < 1000 && last.running() > 0; second++) yield* elapse(1)

    const writers = IDS.filter((_, i) => folders[i].workDir && !folders[i].readOnly)
    for (const request of requests) {
      expect((yield* last.status(request)).status).toBe("answered")
      const atWork = new Set<string>()
      for (const { event, step } of v.events.filter(
        (each) => each.request === request && writers.includes(each.agent),
      )) {
        if (event === "turn") atWork.delete(step)
        if (event !== "turn start") continue
        expect([...atWork].filter((other) => !step.startsWith(`${other}.`))).toEqual([])
        atWork.add(step)
      }
    }
  })
})
