// Several processes on one workspace. Each runtime here has its own connection and its own lock, as a process does.
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Result from "effect/Result"
import * as Scope from "effect/Scope"
import { elapse, relay, settle, stage } from "../../../../tests/support/stage.ts"
import { withFolderLock } from "../tools/folder-lock.ts"

const slow = { script: () => Effect.as(Effect.sleep(5000), "done") }

/** Submits in a daemon, and stops that daemon once the request has got as far as it can. */
const abandon = (v, submission, options = {}) =>
  Effect.gen(function* () {
    const scope = yield* Scope.make()
    const village = yield* Scope.provide(v.open({ origin: "daemon", ...options }), scope)
    const { request, result } = yield* village.submit(submission)
    yield* settle
    yield* Scope.close(scope, Exit.void)
    expect((yield* result).status).toBe("running")
    return request
  })

it.effect("a named conversation runs in one process at a time, and each sees what the other added", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: slow } })
    const [one, two] = [yield* v.open(), yield* v.open()]
    const accepted = yield* Effect.forEach([one, two, one], (village, i) =>
      village.submit({ message: `m${i}`, conversation: "room" }),
    )
    yield* elapse(1)
    expect(v.chats).toHaveLength(1)
    for (let second = 0; second < 20; second++) yield* elapse(1)
    for (const { result } of accepted) expect((yield* result).answer).toBe("done")
    expect(v.chats.map(({ message, messages }) => [message.slice(0, 2), messages.length])).toEqual([
      ["m0", 2],
      ["m1", 4],
      ["m2", 6],
    ])
  }),
)

it.effect("a live process's request is never resumed by another, which can still see it and cancel it", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: { script: () => Effect.never } } })
    const [one, two] = [yield* v.open({ origin: "daemon" }), yield* v.open({ origin: "daemon" })]
    const { request, result } = yield* one.submit({ message: "go" })
    expect(yield* two.resume()).toEqual([])
    expect((yield* two.status(request)).status).toBe("running")
    const cancelling = yield* Effect.forkChild(two.cancel(request))
    expect((yield* result).status).toBe("cancelled")
    yield* elapse(1)
    expect((yield* Fiber.join(cancelling)).status).toBe("cancelled")
  }),
)

it.effect("a request that was cancelled while nobody ran it is not resumed", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: slow } })
    const request = yield* abandon(v, { message: "go" })
    const village = yield* v.open()
    expect((yield* village.cancel(request)).status).toBe("cancelled")
    expect(yield* village.resume()).toEqual([])
  }),
)

it.effect("a resumed request sees the workspace as it first was", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: slow } })
    v.write("Ordinance.md", "Old rule")
    yield* abandon(v, { message: "go" })
    v.write("Ordinance.md", "New rule")
    yield* (yield* v.open()).resume()
    yield* settle
    expect(v.chats.map(({ messages }) => messages[0].text.slice(0, 8))).toEqual(["Old rule", "Old rule"])
  }),
)

it.effect("a side effect that began and did not finish is not run again, and the model is told so", () =>
  Effect.gen(function* () {
    let runs = 0
    const run = Effect.andThen(
      Effect.sync(() => runs++),
      Effect.never,
    )
    const tools = [
      { name: "pay", description: "", parameters: {}, prepare: () => Result.succeed({ access: "write", run }) },
    ]
    const v = stage({ servants: { ix: { enabledTools: ["pay"], script: relay("pay", {}) } } })
    yield* abandon(v, { message: "go" }, { tools })
    const [{ result }] = yield* (yield* v.open({ tools })).resume()
    expect((yield* result).answer).toMatch(/outcome of this call is unknown/)
    expect(runs).toBe(1)
  }),
)

it.effect("a repeated idempotency key gets the first request, at once or later, in any process", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    const [one, two] = [yield* v.open(), yield* v.open()]
    const submission = { message: "go", idempotencyKey: "order-7" }
    const together = yield* Effect.all([one.run(submission), one.run(submission)], { concurrency: 2 })
    expect([...together, yield* two.run(submission)]).toEqual([together[0], together[0], together[0]])
    expect(v.chats).toHaveLength(1)
  }),
)

it.effect("a write that was still waiting for its work folder had not begun, and so runs after a restart", () =>
  Effect.gen(function* () {
    const append = relay("file", { op: "append", path: "ledger", content: "paid" })
    const v = stage({ servants: { ix: { workDir: "work", script: append } } })
    v.write("work/ledger", "")
    yield* withFolderLock(`${v.dir}/work`, true, abandon(v, { message: "go" }))
    const [{ result }] = yield* (yield* v.open()).resume()
    yield* result
    expect(v.read("work/ledger")).toBe("paid")
  }),
)

it.effect("requests that wait for another process's conversation go in by their order of arrival", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: slow } })
    const [one, two] = [yield* v.open(), yield* v.open()]
    const send = (village, message) => village.submit({ message, conversation: "room" })
    const first = yield* send(one, "m0")
    yield* send(two, "m1")
    yield* elapse(0.05)
    yield* send(two, "m2")
    // It ends when the later of the two is the next to look.
    yield* elapse(0.06)
    yield* one.cancel(first.request)
    for (const seconds of [0.05, 0.05, 0.1, 5, 5]) yield* elapse(seconds)
    expect(v.chats.map(({ message }) => message.slice(0, 2))).toEqual(["m0", "m1", "m2"])
  }),
)

it.effect("a request that is resumed into a conversation in use holds up nobody who is ahead of it", () =>
  Effect.gen(function* () {
    const asks = ({ results }) =>
      results[0] ?? Effect.as(Effect.sleep(1000), { calls: [["ask_ix", { message: "m1" }]] })
    const v = stage({ servants: { ix: slow, luna: { connectedAgents: ["ix"], script: asks } } })
    yield* abandon(v, { message: "m0", conversation: "room" })
    const [one, two] = [yield* v.open({ origin: "daemon" }), yield* v.open()]
    yield* one.submit({ message: "m1", to: "luna", conversation: "room" })
    yield* two.submit({ message: "m2", conversation: "room" })
    const [resumed] = yield* one.resume()
    for (let second = 0; second < 20; second++) yield* elapse(1)
    expect(v.chatsOf("ix").map(({ message }) => /m\d/.exec(message)[0])).toEqual(["m0", "m1", "m2", "m0"])
    expect((yield* resumed.result).answer).toBe("done")
  }),
)

const delegating = (hung) => ({
  boss: {
    connectedAgents: ["ix"],
    script: (chat) => (hung() === "boss" ? Effect.never : relay("ask_ix", { message: "help" })(chat)),
  },
  ix: { script: () => (hung() === "ix" ? Effect.never : "helped") },
})

it.effect.each([[["boss", "ix"]], [["ix", "boss"]], [["ix", "ix", "boss", "ix"]]])(
  "requests of one conversation that separate processes left in the calls of %s all finish",
  ([stops]) =>
    Effect.gen(function* () {
      let hung
      const v = stage({ servants: delegating(() => hung) })
      for (hung of stops) yield* abandon(v, { message: "go", conversation: "room" })
      hung = undefined
      const resumed = yield* (yield* v.open()).resume()
      const results = yield* Effect.forEach(resumed, ({ result }) => result)
      expect(results.map(({ answer }) => answer)).toEqual(stops.map(() => "helped"))
    }),
)

it.effect("a request that is resumed in its delegate's call waits for a live one that has its boss", () =>
  Effect.gen(function* () {
    let hung = "ix"
    const { boss, ix } = delegating(() => hung)
    const slowBoss = { ...boss, script: (chat) => Effect.as(Effect.sleep(hung ? 0 : 1000), boss.script(chat)) }
    const v = stage({ servants: { boss: slowBoss, ix } })
    yield* abandon(v, { message: "go", conversation: "room" })
    hung = undefined
    const village = yield* v.open()
    const live = yield* village.submit({ message: "go", conversation: "room" })
    yield* settle
    const [resumed] = yield* village.resume()
    for (let second = 0; second < 3; second++) yield* elapse(1)
    expect([(yield* live.result).answer, (yield* resumed.result).answer]).toEqual(["helped", "helped"])
  }),
)

it.effect("clean shutdowns, however many, are not held against a request", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: slow } })
    yield* abandon(v, { message: "go" })
    for (let restart = 0; restart < 5; restart++) {
      const resuming = Effect.flatMap(v.open({ origin: "daemon" }), (village) => village.resume())
      yield* Effect.scoped(Effect.andThen(resuming, settle))
    }
    const [{ result }] = yield* (yield* v.open()).resume()
    yield* elapse(5)
    expect([(yield* result).answer, v.chats.length]).toEqual(["done", 7])
  }),
)
