import { expect, it, vi } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { stage } from "../../../../tests/support/stage.ts"
import { query } from "./sql.ts"

const afterTenDays = (world) =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} }, world })
    const run = (conversation) =>
      Effect.scoped(Effect.flatMap(v.open(), (village) => village.run({ message: "go", conversation })))
    const old = yield* run("room")
    for (const day of ["01", "07"]) v.write(`.village/trash/1970-01-${day}T120000Z-x/notes.txt`, "")
    yield* run(undefined)
    yield* TestClock.adjust("6 days")
    const recent = yield* run("room")
    yield* TestClock.adjust("4 days")
    return { v, old, recent, village: yield* v.open() }
  })

it.effect("retentionDays deletes older requests, their history, logs and trash, and keeps the rest", () =>
  Effect.gen(function* () {
    const { v, old, recent, village } = yield* afterTenDays({ retentionDays: 7 })
    expect([yield* village.status(old.request), yield* village.status(recent.request)]).toEqual([undefined, recent])
    for (const table of ["entries", "exchanges"]) {
      expect(yield* query(village.store, `SELECT DISTINCT request FROM ${table}`)).toEqual([
        { request: recent.request },
      ])
    }
    expect(["01", "07"].map((day) => v.exists(`.village/logs/1970-01-${day}.jsonl`))).toEqual([false, true])
    expect(["01", "07"].map((day) => v.exists(`.village/trash/1970-01-${day}T120000Z-x`))).toEqual([false, true])
  }),
)

it.effect("without retentionDays nothing is deleted", () =>
  Effect.gen(function* () {
    const { old, village } = yield* afterTenDays({})
    expect(yield* village.status(old.request)).toEqual(old)
  }),
)

it.effect("a folder that cannot be cleared is reported, and stops neither start-up nor the rest of the sweep", () =>
  Effect.gen(function* () {
    const warned = vi.spyOn(process, "emitWarning").mockReturnValue()
    const v = stage({ servants: { ix: {} }, world: { retentionDays: 7 } })
    v.write(".village/trash", "a file, where a folder should be")
    const { request } = yield* (yield* v.open()).run({ message: "go" })
    yield* TestClock.adjust("10 days")
    expect(yield* (yield* v.open()).status(request)).toBeUndefined()
    expect(warned).toHaveBeenCalledWith(expect.stringMatching(/cannot clear .*trash: ENOTDIR/))
    warned.mockRestore()
  }),
)
