// What the journal promises, whichever database keeps it.
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { stage } from "../../../../tests/support/stage.ts"
import { query, write } from "./sql.ts"

const open = Effect.suspend(() => stage({ servants: { ix: {} } }).open())
const NOTE = "INSERT INTO blackboard VALUES ('room', ?, 'ix', ?)"

it.effect("any text comes back as it was written, and can be looked up by", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    const texts = ["a\0b", "\uFFFF0", "\uFFFF\0\uFFFF1", "'; -- ? $1 \\0", "村 🏡", ""]
    const writer = store.writer()
    for (const text of texts) write(writer, NOTE, [text, text])
    yield* writer.flush
    for (const content of texts)
      expect(yield* query(store, "SELECT content FROM blackboard WHERE name = ?", [content])).toEqual([{ content }])
  }),
)

it.effect("text is ordered byte by byte", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    for (const name of ["b", "a-c", "B", "ab", "_"]) yield* query(store, NOTE, [name, ""])
    const rows = yield* query(store, "SELECT name FROM blackboard ORDER BY name")
    expect(rows.map(({ name }) => name)).toEqual(["B", "_", "a-c", "ab", "b"])
  }),
)

it.effect("times, counts and sums come back as numbers", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    yield* query(store, "INSERT INTO workspaces VALUES ('a', ?, '{}')", [2 ** 45])
    const sql = "SELECT max(stored) AS latest, count(*) AS how_many, sum(stored) AS total FROM workspaces"
    expect(yield* query(store, sql)).toEqual([{ latest: 2 ** 45, how_many: 1, total: 2 ** 45 }])
  }),
)

it.effect("writes that are queued together are stored together or not at all, and none after one that failed", () =>
  Effect.gen(function* () {
    const { store } = yield* open
    const writer = store.writer()
    for (const name of ["first", "twice", "twice"]) write(writer, NOTE, [name, ""])
    expect((yield* Effect.flip(writer.flush))._tag).toBe("JournalError")
    write(writer, NOTE, ["later", ""])
    yield* Effect.flip(writer.flush)
    expect(yield* query(store, "SELECT name FROM blackboard")).toEqual([])
  }),
)
