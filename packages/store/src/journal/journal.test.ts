// What the journal promises, whichever database keeps it.
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { stage } from "../../../../tests/support/stage.ts"

const open = Effect.suspend(() => stage({ servants: { ix: {} } }).open())
const NOTE = "INSERT INTO blackboard VALUES ('room', ?, 'ix', ?)"

it.effect("any text comes back as it was written, and can be looked up by", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    const texts = ["a\0b", "\uFFFF0", "\uFFFF\0\uFFFF1", "'; -- ? $1 \\0", "村 🏡", ""]
    const { write, flush } = store.writer()
    for (const text of texts) write(NOTE, [text, text])
    yield* flush
    for (const content of texts)
      expect(yield* store.query("SELECT content FROM blackboard WHERE name = ?", [content])).toEqual([{ content }])
  }),
)

it.effect("text is ordered byte by byte", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    for (const name of ["b", "a-c", "B", "ab", "_"]) yield* store.query(NOTE, [name, ""])
    const rows = yield* store.query("SELECT name FROM blackboard ORDER BY name")
    expect(rows.map(({ name }) => name)).toEqual(["B", "_", "a-c", "ab", "b"])
  }),
)

it.effect("times, counts and sums come back as numbers", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    yield* store.query("INSERT INTO workspaces VALUES ('a', ?, '{}')", [2 ** 45])
    const sql = "SELECT max(stored) AS latest, count(*) AS how_many, sum(stored) AS total FROM workspaces"
    expect(yield* store.query(sql)).toEqual([{ latest: 2 ** 45, how_many: 1, total: 2 ** 45 }])
  }),
)

it.effect("writes that are queued together are stored together or not at all, and none after one that failed", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    const { write, flush } = store.writer()
    for (const name of ["first", "twice", "twice"]) write(NOTE, [name, ""])
    expect((yield* Effect.flip(flush))._tag).toBe("JournalError")
    write(NOTE, ["later", ""])
    yield* Effect.flip(flush)
    expect(yield* store.query("SELECT name FROM blackboard")).toEqual([])
  }),
)
