import * as fs from "node:fs"
import { expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { elapse, sendsTo, stage } from "../../../../tests/support/stage.ts"

/** Takes a second over each model call. Sent for by the boss, it first asks all of `asks` in one round. */
const servant = (keys = {}, ...asks) => ({
  ...keys,
  connectedAgents: asks,
  script: ({ message, results }) => {
    const calls = asks.map((id) => [`ask_${id}`, { message: "errand" }])
    const isDone = results.length > 0 || asks.length === 0 || message.includes("errand")
    return Effect.as(Effect.sleep(1000), isDone ? "done" : { calls })
  },
})
const writer = (workDir, ...asks) => servant({ workDir }, ...asks)
const reader = (workDir, ...asks) => servant({ workDir, readOnly: true }, ...asks)
const boss = (connectedAgents, ...calls) => ({
  connectedAgents,
  script: ({ results }) => (results.length > 0 ? results.join("\n") : { calls }),
})
const asking = (...ids) => boss(ids, ...ids.map((id) => [`ask_${id}`, { message: "job" }]))

function village(servants, judges = {}, world = {}) {
  const v = stage({ servants, judges, world })
  for (const folder of ["x/inner", "xy", "y"]) v.write(`${folder}/file`, "")
  fs.symlinkSync(`${v.dir}/x`, `${v.dir}/link`)
  return v
}

/** `a(` where a's turn starts, and `)a` where it ends. */
const turnsOf = (v) =>
  v.events
    .filter(({ event, agent }) => event.startsWith("turn") && agent !== "boss")
    .map(({ event, agent }) => (event === "turn" ? `)${agent}` : `${agent}(`))
    .join(" ")

const finish = Effect.fnUntraced(function* (running, { result }) {
  for (let second = 0; second < 10 && running.running() > 0; second++) yield* elapse(1)
  expect(running.running()).toBe(0)
  return yield* result
})

const run = Effect.fnUntraced(function* (v) {
  const running = yield* v.open()
  return yield* finish(running, yield* running.submit({ message: "go" }))
})

it.effect.each([
  ["two writers in one folder go in order", writer("x"), writer("x"), "a( )a b( )b"],
  ["so do writers whose folders are nested", writer("x/inner"), writer("x"), "a( )a b( )b"],
  ["and writers whose folders are linked", writer("x"), writer("link"), "a( )a b( )b"],
  ["a reader waits for the writer before it", writer("x"), reader("x"), "a( )a b( )b"],
  ["writers in separate folders run together", writer("x"), writer("xy"), "a( b( )a )b"],
  ["readers run together", reader("x"), reader("x"), "a( b( )a )b"],
])("asked in one round, %s", ([, a, b, turns]) =>
  Effect.gen(function* () {
    const v = village({ boss: asking("a", "b"), a, b })
    yield* run(v)
    expect(turnsOf(v)).toBe(turns)
  }),
)

it.effect("a plan, an ask and a judge in one round share one order, which no reader jumps", () =>
  Effect.gen(function* () {
    const tasks = ["a", "b", "c"].map((to) => ({ to, message: "job" }))
    const calls = [
      ["plan", { tasks }],
      ["ask_d", { message: "job" }],
      ["judge_desk", { message: "job" }],
    ]
    const workers = { a: reader("x"), b: reader("x"), c: writer("x"), d: reader("x"), e: writer("x") }
    const v = village({ boss: boss(["a", "b", "c", "d", "desk"], ...calls), ...workers }, { desk: sendsTo("e") })
    yield* run(v)
    expect(turnsOf(v)).toBe("a( b( )a )b c( )c d( )d e( )e")
  }),
)

it.effect("writers that are reached through delegates go in order, while the delegates run together", () =>
  Effect.gen(function* () {
    const delegates = { m: reader("x", "a"), n: reader("x", "b") }
    const v = village({ boss: asking("m", "n"), ...delegates, a: writer("x"), b: writer("x") })
    expect(yield* run(v)).toMatchObject({ status: "answered", partial: false })
    expect(turnsOf(v)).toMatch(/^m\( n\( a\( \)a b\( /)
  }),
)

it.effect("two writers that are asked together can each ask the other", () =>
  Effect.gen(function* () {
    const v = village({ boss: asking("a", "b"), a: writer("x", "b"), b: writer("x", "a") })
    expect(yield* run(v)).toMatchObject({ status: "answered", partial: false })
    expect(turnsOf(v)).toBe("a( b( )b )a b( a( )a )b")
  }),
)

it.effect("of two writers that each send for a writer in the other's folder, one is refused and nobody hangs", () =>
  Effect.gen(function* () {
    const crossing = { a: writer("x", "c"), b: writer("y", "d"), c: writer("y"), d: writer("x") }
    const v = village({ boss: asking("a", "b"), ...crossing })
    expect(yield* run(v)).toMatchObject({ status: "answered", partial: true })
    expect(v.chatsOf("b").at(-1).results[0]).toMatch(/a is at work in d's folder.*circular \(b → a → b\)/)
    expect(turnsOf(v)).toBe("a( b( )b c( )c )a")
  }),
)

it.effect("writers keep their order across a restart", () =>
  Effect.gen(function* () {
    const v = village({ boss: asking("a", "b", "c"), a: writer("x"), b: writer("x"), c: writer("x") })
    const scope = yield* Scope.make()
    yield* (yield* Scope.provide(v.open({ origin: "daemon" }), scope)).submit({ message: "go" })
    yield* elapse(1)
    yield* Scope.close(scope, Exit.void)
    const next = yield* v.open()
    yield* finish(next, (yield* next.resume())[0])
    expect(turnsOf(v)).toBe("a( )a b( )b c( )c")
  }),
)

it.effect("a reader and a writer that different turns send for do not overlap", () =>
  Effect.gen(function* () {
    const delegates = { m: servant({}, "a"), n: servant({}, "b") }
    const v = village({ boss: asking("m", "n"), ...delegates, a: writer("x"), b: reader("x/inner") })
    yield* run(v)
    expect(turnsOf(v)).toMatch(/^m\( n\( a\( \)a b\( /)
  }),
)

const gated = (servants) => village(servants, {}, { gates: {} })

/** Sends each a request of its own, all at once. */
const runTogether = Effect.fnUntraced(function* (v, targets, conversation?) {
  const running = yield* v.open()
  const accepted = yield* Effect.forEach(targets, (to) => running.submit({ message: "go", to, conversation }))
  for (let second = 0; second < 10; second++) yield* elapse(1)
  for (const { result } of accepted) expect(yield* result).toMatchObject({ status: "answered", partial: false })
})

it.effect.each([
  ["writers go in order", { a: writer("x/inner"), b: writer("link") }, "a( )a b( )b"],
  ["a reader waits for a writer", { a: writer("x"), b: reader("x") }, "a( )a b( )b"],
  ["readers run together", { a: reader("x"), b: reader("x") }, "a( b( )a )b"],
  [
    "so do servants whose tools only read",
    { a: servant({ workDir: "x", enabledTools: ["grep"] }), b: reader("x") },
    "a( b( )a )b",
  ],
  ["no reader overtakes a writer", { a: reader("x"), b: writer("x"), c: reader("x") }, "a( )a b( )b c( )c"],
])("in separate conversations of a village with a gate, %s", ([, servants, turns]) =>
  Effect.gen(function* () {
    const v = gated(servants)
    yield* runTogether(v, Object.keys(servants))
    expect(turnsOf(v)).toBe(turns)
  }),
)

it.effect("a writer keeps its folder from other requests while it waits for a delegate", () =>
  Effect.gen(function* () {
    const v = gated({ a: writer("x", "c"), b: writer("x"), c: reader("x") })
    yield* runTogether(v, ["a", "b"])
    expect(turnsOf(v)).toBe("a( c( )c )a b( )b")
  }),
)

it.effect("two readers that each send for a writer both get their answer, and read on only when nobody writes", () =>
  Effect.gen(function* () {
    const v = gated({ m: reader("x", "a"), n: reader("x", "b"), a: writer("x"), b: writer("x") })
    yield* runTogether(v, ["m", "n"])
    expect(turnsOf(v)).toBe("m( n( a( )a b( )b )m )n")
  }),
)

it.effect("writers of two conversations that each need the other's folder both finish", () =>
  Effect.gen(function* () {
    const v = gated({ a: writer("x", "c"), b: writer("y", "d"), c: writer("y"), d: writer("x") })
    yield* runTogether(v, ["a", "b"])
    expect(v.named("turn")).toHaveLength(4)
  }),
)

it.effect("a writer can ask a servant whose turn in another request is waiting for its folder", () =>
  Effect.gen(function* () {
    const v = gated({ a: writer("x", "b"), b: writer("x") })
    yield* runTogether(v, ["a", "b"], "room")
    expect(turnsOf(v)).toBe("a( b( )b b( )b )a")
  }),
)

it.effect("with no gate, separate requests do not wait for each other's folder", () =>
  Effect.gen(function* () {
    const v = village({ a: writer("x"), b: writer("x") })
    yield* runTogether(v, ["a", "b"])
    expect(turnsOf(v)).toBe("a( b( )a )b")
  }),
)

it.effect("a wait for an approval holds up no other request, and the approved write waits for the folder", () =>
  Effect.gen(function* () {
    const script = ({ results }) => (results.length > 0 ? "done" : { calls: [["bash", { command: "touch made" }]] })
    const a = { workDir: "x", sandbox: false, enabledTools: ["bash"], script }
    const v = gated({ boss: { ...asking("a"), workDir: "x" }, a, b: writer("x") })
    const running = yield* v.open()
    const [asked, allowed] = [yield* Deferred.make<void>(), yield* Deferred.make<"once">()]
    const approve = () => Effect.andThen(Deferred.succeed(asked, undefined), Deferred.await(allowed))
    const first = yield* running.submit({ message: "go", to: "boss" }, { approve })
    yield* Deferred.await(asked)
    yield* running.submit({ message: "go", to: "b" })
    yield* elapse(0.5)
    yield* Deferred.succeed(allowed, "once")
    yield* elapse(0.1)
    expect([turnsOf(v), v.exists("x/made")]).toEqual(["a( b(", false])
    yield* elapse(1)
    expect(yield* first.result).toMatchObject({ status: "answered", changedFiles: ["made"] })
    expect(turnsOf(v)).toBe("a( b( )b )a")
  }),
)
