import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import * as fc from "fast-check"
import { stage } from "../../../../tests/support/stage.ts"
import { forkConversation, readConversation } from "./conversations.ts"
import { deleteConversation } from "./deletion.ts"
import { latestExchanges } from "./exchanges.ts"
import { commit, query, write } from "./sql.ts"
import { pack, queryPacked } from "./texts.ts"

const MESSAGE = "asked ".repeat(100)
const ANSWER = "said ".repeat(100)
const answering = (world = {}) => stage({ servants: { ix: { script: () => ANSWER } }, world })
const stored = (store) =>
  Effect.map(query(store, "SELECT json FROM texts ORDER BY json"), (rows) => rows.map(({ json }) => JSON.parse(json)))
const remove = (store, name) => deleteConversation(store, name)

it.effect("any value comes back as it was packed", () =>
  Effect.gen(function* () {
    const { store } = yield* answering().open()
    const tricky = fc.constantFrom("$text:", "\0", "\u0001", "\ud800", "\uFFFF0", '","text":"', "村", "x".repeat(400))
    const text = fc.string({ unit: tricky, maxLength: 3 })
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        text,
        fc.integer(),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(text, tie("value"), { maxKeys: 3 }),
      ),
    }))
    const sampled = yield* Effect.promise(() => fc.sample(value, { seed: 2027, numRuns: 100 }))
    const values = [...sampled, JSON.parse(`{"__proto__":"${ANSWER}"}`)]
    yield* commit(store, (writer) => {
      for (const [n, each] of values.entries())
        write(writer, "INSERT INTO workspaces VALUES (?, ?, ?)", [`${n}`, n, pack(writer, { request: "r" }, each)])
    })
    const rows = yield* queryPacked(store, ["files"], "SELECT files FROM workspaces ORDER BY stored", [])
    expect(rows.map(({ files }) => JSON.stringify(files))).toEqual(values.map((each) => JSON.stringify(each)))
  }),
)

it.effect("a text is stored once for all requests and forks, and goes with the last of them", () =>
  Effect.gen(function* () {
    const { run, store, status } = yield* answering().open()
    yield* run({ message: MESSAGE, conversation: "room" })
    const other = yield* run({ message: "short", conversation: "hall" })
    yield* forkConversation(store, "room", "fork")
    yield* remove(store, "room")
    expect(yield* stored(store)).toEqual([MESSAGE, ANSWER])
    expect((yield* readConversation(store, "fork")).exchanges).toMatchObject([{ reply: ANSWER }])
    yield* remove(store, "fork")
    expect(yield* stored(store)).toEqual([ANSWER])
    expect(yield* status(other.request)).toEqual(other)
    yield* remove(store, "hall")
    expect(yield* stored(store)).toEqual([])
  }),
)

it.effect("retention takes a fork's old texts, and leaves those that a recent request has too", () =>
  Effect.gen(function* () {
    const v = answering({ retentionDays: 7 })
    const { run, store } = yield* v.open()
    yield* run({ message: MESSAGE, conversation: "room" })
    yield* forkConversation(store, "room", "fork")
    yield* TestClock.adjust("5 days")
    yield* run({ message: "recent", conversation: "fork" })
    yield* TestClock.adjust("5 days")
    yield* v.open()
    expect(yield* stored(store)).toEqual([ANSWER])
  }),
)

it.effect("a repeat of an idempotency key leaves no text of its own", () =>
  Effect.gen(function* () {
    const { run, store } = yield* answering().open()
    for (const message of [MESSAGE, "other ".repeat(100)]) yield* run({ message, idempotencyKey: "key" })
    expect(yield* stored(store)).toEqual([MESSAGE, ANSWER])
  }),
)

it.effect("the pages of a conversation's log reach back to the request that began it", () =>
  Effect.gen(function* () {
    const { run, store } = yield* answering().open()
    const { request: conversation } = yield* run({ message: "first" })
    const ids = [conversation]
    for (const message of ["second", "third"]) ids.unshift((yield* run({ message, conversation })).request)
    for (const skip of [0, 1, 2, 3]) {
      const page = yield* latestExchanges(store, conversation, { skip, limit: 2 })
      expect(page.map(({ request }) => request)).toEqual(ids.slice(skip, skip + 2))
    }
  }),
)

it.effect("deleting a fork whose name is empty takes no text from any request", () =>
  Effect.gen(function* () {
    const { run, store } = yield* answering().open()
    yield* run({ message: MESSAGE, conversation: "room" })
    yield* forkConversation(store, "room", "")
    yield* remove(store, "")
    expect(yield* stored(store)).toEqual([MESSAGE, ANSWER])
  }),
)
