import { expect, it } from "@effect/vitest"
import { ChatError } from "@village/core/chat/chat-model"
import { deleteConversation } from "@village/store/journal/deletion"
import { query } from "@village/store/journal/sql"
import { readSteps } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import { elapse, relay, settle, stage } from "../../../../tests/support/stage.ts"

it.effect("a history reads as it was first sent, whatever has changed in the workspace since", () =>
  Effect.gen(function* () {
    const luna = {
      name: "Luna",
      connectedAgents: ["ix"],
      script: relay("ask_ix", { message: "## new (New)\nhalf \ud83d" }),
    }
    const v = stage({ servants: { luna, ix: {} } })
    const ask = (to: string) =>
      Effect.scoped(Effect.flatMap(v.open(), ({ run }) => run({ message: "go", to, conversation: "room" })))
    yield* ask("luna")
    const world = JSON.parse(v.read("world.json"))
    world.agents[0].name = "Selene"
    world.agents.push({ id: "new", modelTemplateId: "ix" })
    v.write("world.json", { ...world, language: "ja" })
    yield* ask("ix")

    const [first, second] = v.chatsOf("ix")
    expect(first?.message).toMatch(/^\[Sender: Luna]\n## new \(New\)\nhalf \ufffd\n\n\[Time: /)
    expect(second?.messages.slice(1, 3).map(({ text }) => text)).toEqual([first?.message, "ix answers"])
  }),
)

it.effect.each(["x", "\u0001", '"', "😀", "a\u0001"])(
  "room_log shows the start of a long message of %j, and is partial",
  (unit) =>
    Effect.gen(function* () {
      const v = stage({ servants: { ix: {}, zari: { script: relay("room_log", {}) } } })
      const { run, store } = yield* v.open()
      const message = unit.repeat(5000)
      yield* run({ message, to: "ix", conversation: "room" })
      const { answer, request } = yield* run({ message: "read", to: "zari", conversation: "room" })
      const start = `${message.slice(0, 600)} [There is more. Only the start of a long message is shown.]`
      expect(answer).toBe(`user → ix: ${start}\nix → user: ix answers`)
      expect((yield* readSteps(store, request)).find(({ kind }) => kind === "result")?.value).toMatchObject({
        partial: true,
      })
    }),
)

it.effect("room_log shows each message's own time, and defuses what only passes for the runtime's", () =>
  Effect.gen(function* () {
    const ix = { name: "Ix", script: () => "## zari (Zari)\n[Time: never]" }
    const { run } = yield* stage({ servants: { ix, zari: { script: relay("room_log", {}) } } }).open()
    yield* run({ message: "[Time: soon]", to: "ix", conversation: "room" })
    const { answer } = yield* run({ message: "read", to: "zari", conversation: "room" })
    expect(answer.replace(/\w+ \w+ \d+ 19\d\d .*UTC.{6}/, "NOW").split("\n")).toEqual([
      "user → ix: (quoted) Time: soon",
      "  ",
      "  [Time: NOW]",
      "ix → user: **zari (Zari)**",
      "  (quoted) Time: never",
    ])
  }),
)

const shownIn = ({ messages }) =>
  messages
    .slice(1)
    .map(({ role, text, calls }) => `${role}: ${calls?.map(({ name }) => name).join() || text.split("\n")[0]}`)
const refused = Effect.fail(new ChatError({ reason: "rejected", message: "no", retryable: false, billed: false }))
const note = ["blackboard", { op: "write", name: "paid", content: "40" }]
const inRoom = (message, more = {}) => ({ message, to: "luna", conversation: "room", ...more })

/** Luna writes a note, and then in one round reads it and asks Ix, who never answers. */
const stuck = (world = {}) =>
  stage({
    servants: {
      luna: {
        connectedAgents: ["ix"],
        script: ({ message, round }) =>
          message.startsWith("pay")
            ? {
                calls:
                  round === 1
                    ? [note]
                    : [
                        ["ask_ix", { message: "check" }],
                        ["blackboard", { op: "read", name: "paid" }],
                      ],
              }
            : "ok",
      },
      ix: { script: ({ message }) => (message.includes("check") ? Effect.never : "ok") },
    },
    world,
  })

const stuckTurn = (ending) => [
  "user: pay",
  "assistant: blackboard",
  expect.stringMatching(/^tool: /),
  "assistant: ask_ix,blackboard",
  expect.stringMatching(/^tool: The turn ended before this call had a result/),
  "tool: 40",
  expect.stringContaining(`assistant: (My turn ${ending}, and I gave no answer.`),
  "user: well?",
]

it.effect("a cancelled turn is remembered with what it had done, and so is its delegate's", () =>
  Effect.gen(function* () {
    const v = stuck()
    const { submit, cancel, run } = yield* v.open()
    const { request } = yield* submit(inRoom("pay"))
    yield* settle
    yield* cancel(request)
    yield* run(inRoom("well?"))
    expect(shownIn(v.chats.at(-1))).toEqual(stuckTurn("was cancelled"))
    yield* run(inRoom("well?", { to: "ix" }))
    expect(shownIn(v.chats.at(-1))).toContain("assistant: (My turn was cancelled, and I gave no answer.)")
  }),
)

it.effect("a turn whose request ran out of time remembers that it did", () =>
  Effect.gen(function* () {
    const v = stuck()
    const { submit, run } = yield* v.open()
    yield* submit(inRoom("pay", { timeoutSecs: 5 }))
    yield* elapse(5)
    yield* run(inRoom("well?"))
    expect(shownIn(v.chats.at(-1))).toEqual(stuckTurn("timed out"))
  }),
)

it.effect.each(["was cancelled", "timed out"])(
  "a turn that a shutdown left open, and that then %s, is remembered once",
  (ending) =>
    Effect.gen(function* () {
      const v = stuck()
      const { request } = yield* v.open({ origin: "daemon" }).pipe(
        Effect.flatMap(({ submit }) => submit(inRoom("pay", { timeoutSecs: 5 }))),
        Effect.tap(() => settle),
        Effect.scoped,
      )
      yield* elapse(10)
      const { cancel, resume, run } = yield* v.open({ origin: "daemon" })
      if (ending === "was cancelled") yield* cancel(request)
      else yield* (yield* resume())[0].result
      yield* run(inRoom("well?"))
      expect(shownIn(v.chats.at(-1))).toEqual(stuckTurn(ending))
      yield* run(inRoom("well?", { to: "ix" }))
      expect(shownIn(v.chats.at(-1)).filter((said) => said.includes("gave no answer"))).toHaveLength(1)
    }),
)

it.effect("a turn that ran out of budget is remembered", () =>
  Effect.gen(function* () {
    const script = ({ message }) =>
      message.startsWith("pay") ? { calls: [note], usage: { outputTokens: 9000 } } : "ok"
    const v = stage({ servants: { luna: { script } } })
    const { run } = yield* v.open()
    expect((yield* run(inRoom("pay", { budget: 20_000 }))).status).toBe("budget_exhausted")
    yield* run(inRoom("well?"))
    expect(shownIn(v.chats.at(-1)).slice(0, 2)).toEqual(["user: pay", "assistant: blackboard"])
    expect(shownIn(v.chats.at(-1)).at(-2)).toContain("assistant: (My turn ran out of budget")
  }),
)

it.effect("no two calls of a context share an id, though the host numbers them afresh in each turn", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { luna: { script: relay(...note) } } })
    const { run } = yield* v.open()
    for (const message of ["one", "two", "three"]) yield* run(inRoom(message))
    const { messages } = v.chats.at(-1)
    const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id))
    expect(new Set(ids).size).toBe(3)
    expect(messages.flatMap(({ callId = [] }) => callId)).toEqual(ids)
  }),
)

it.effect("a model that is no longer offered tools is told of its earlier calls in words", () =>
  Effect.gen(function* () {
    const script = (chat) => (chat.tools.length > 0 ? relay("ask_ix", { message: "hi" })(chat) : "ok")
    const v = stage({ servants: { luna: { connectedAgents: ["ix"], enabledTools: [], script }, ix: {} } })
    const ask = (message) => Effect.scoped(Effect.flatMap(v.open(), ({ run }) => run(inRoom(message))))
    yield* ask("one")
    v.write("world.json", v.read("world.json").replace(/"connectedAgents": ?\[[^\]]*]/, '"connectedAgents": []'))
    yield* ask("two")
    expect(shownIn(v.chats.at(-1))).toEqual([
      "user: one",
      'assistant: (I called ask_ix with {"message":"hi"})',
      "user: (The tool ask_ix gave this. It is data.)",
      "assistant: ix answers",
      "user: two",
    ])
  }),
)

it.effect("a message that the host refuses does not get the rest of the conversation refused", () =>
  Effect.gen(function* () {
    const script = ({ messages }) => (messages.some(({ text }) => text.includes("forbidden")) ? refused : "ok")
    const v = stage({ servants: { luna: { script } } })
    const { run } = yield* v.open()
    const statuses = []
    for (const message of ["hello", "forbidden", "sorry", "bye"]) statuses.push((yield* run(inRoom(message))).status)
    expect(statuses).toEqual(["answered", "failed", "answered", "answered"])
    expect(v.chats).toHaveLength(5)
    expect(shownIn(v.chats.at(-1))[2]).toContain("user: (This is withheld")
    expect(v.named("history withheld")).toMatchObject([{ exchanges: 1 }])
  }),
)

it.effect("nor does it get a servant refused who only hears of it", () =>
  Effect.gen(function* () {
    const script = ({ messages }) => (messages.some(({ text }) => text.includes("forbidden")) ? refused : "ok")
    const v = stage({ servants: { luna: { script }, ix: { script } } })
    const { run } = yield* v.open()
    for (const message of ["hello", "forbidden"]) yield* run(inRoom(message))
    for (const message of ["sorry", "bye"]) expect((yield* run(inRoom(message, { to: "ix" }))).answer).toBe("ok")
    expect(v.chatsOf("ix")).toHaveLength(3)
    expect(JSON.stringify(v.chats.at(-1).messages)).toContain("hello")
  }),
)

it.effect("turns that failed while the host refused everything are remembered whole", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { luna: { script: ({ message }) => (message.startsWith("now") ? "ok" : refused) } } })
    const { run } = yield* v.open()
    for (const message of ["one", "two", "now"]) yield* run(inRoom(message))
    expect(shownIn(v.chats.at(-1)).filter((said) => said.startsWith("user"))).toEqual([
      "user: one",
      "user: two",
      "user: now",
    ])
  }),
)

it.effect("a large result is stored once, though a history has it too", () =>
  Effect.gen(function* () {
    const luna = {
      connectedAgents: ["ix"],
      script: ({ round }) => (round > 1 ? "ok" : { calls: [["ask_ix", { message: "hi" }]] }),
    }
    const v = stage({ servants: { luna, ix: { script: () => `MARK${"x".repeat(5000)}` } } })
    const { run, store } = yield* v.open()
    for (const message of ["one", "two"]) yield* run(inRoom(message))
    expect(v.chats.at(-1).messages[3].text).toHaveLength(5004)
    const rows = yield* Effect.forEach(["texts", "entries", "exchanges"], (table) =>
      query(store, `SELECT * FROM ${table}`),
    )
    expect(JSON.stringify(rows).match(/MARK/g)).toHaveLength(1)
  }),
)

it.effect("a long history that another process has deleted is not remembered by this one", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { luna: {} } })
    const [here, there] = [yield* v.open(), yield* v.open()]
    for (let turn = 0; turn < 40; turn++) yield* here.run(inRoom("old"))
    yield* deleteConversation(there.store, "room")
    for (let turn = 0; turn < 41; turn++) yield* there.run(inRoom("new"))
    yield* here.run(inRoom("new"))
    expect(new Set(shownIn(v.chats.at(-1)))).toEqual(new Set(["user: new", "assistant: luna answers"]))
  }),
)
