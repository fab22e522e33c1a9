import { randomUUID } from "node:crypto"
import { once } from "node:events"
import * as fs from "node:fs"
import { Worker } from "node:worker_threads"
import { expect, it } from "@effect/vitest"
import Sqlite from "better-sqlite3"
import * as Effect from "effect/Effect"
import { until } from "../../../../tests/support/command.ts"
import { stage } from "../../../../tests/support/stage.ts"
import { query } from "../journal/sql.ts"
import { FORMAT } from "../journal/tables.ts"

it.effect("a database from a newer version is refused, and not one byte of it changes", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    v.write(".village/village.db", "")
    const file = `${v.dir}/.village/village.db`
    new Sqlite(file).exec(`CREATE TABLE future (x); PRAGMA user_version = ${FORMAT + 1}`).close()
    const before = fs.readFileSync(file)
    expect((yield* Effect.flip(v.open())).message).toMatch(/newer Village.*upgrade/)
    expect(fs.readFileSync(file)).toEqual(before)
  }),
)

it.effect("a full disk fails the request clearly, corrupts nothing, and is over once there is room", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: { script: () => randomUUID().repeat(6000) } } })
    const { run, store, status } = yield* v.open()
    const first = yield* run({ message: "go" })
    const [{ page_count }] = yield* query(store, "PRAGMA page_count")
    yield* query(store, `PRAGMA max_page_count = ${page_count + 5}`)
    const full = yield* run({ message: "go", conversation: "room" })
    expect(full).toMatchObject({
      status: "failed",
      answer: "",
      error: expect.stringMatching(/disk is full.*Free some disk space/),
    })
    expect(yield* status(full.request)).toEqual(full)

    yield* query(store, "PRAGMA max_page_count = 1000000")
    expect((yield* run({ message: "go", conversation: "room" })).status).toBe("answered")
    expect(v.chats.at(-1).messages).toHaveLength(2)
    expect(yield* status(first.request)).toEqual(first)
    expect(yield* query(store, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }])
  }),
)

it.effect("the data folder is private, and ignores itself in git", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    yield* (yield* v.open()).run({ message: "go" })
    const paths = fs.readdirSync(`${v.dir}/.village`).filter((name) => name !== ".gitignore")
    for (const name of [".", ...paths]) expect(fs.statSync(`${v.dir}/.village/${name}`).mode & 0o077, name).toBe(0)
    expect(v.read(".village/.gitignore")).toBe("*\n")
  }),
)

it.effect("a new database that another process is setting up is waited for", () =>
  Effect.gen(function* () {
    const v = stage({ servants: { ix: {} } })
    v.write(".village/village.db", "")
    const other = new Worker(
      `const { parentPort, workerData } = require("node:worker_threads")
       const db = new (require("better-sqlite3"))(workerData).exec("BEGIN IMMEDIATE")
       parentPort.postMessage("locked")
       setTimeout(() => db.close(), 500)`,
      { eval: true, workerData: `${v.dir}/.village/village.db` },
    )
    yield* Effect.promise(() => once(other, "message"))
    expect((yield* (yield* v.open()).run({ message: "go" })).status).toBe("answered")
  }),
)

it.effect("a sync reaches the drive on macOS too", () =>
  Effect.gen(function* () {
    const { store } = yield* stage({ servants: { ix: {} } }).open()
    expect(yield* query(store, "PRAGMA fullfsync")).toEqual([{ fullfsync: 1 }])
  }),
)

it.effect("a failure that cannot be recorded anywhere is not reported: the request is unfinished, and resumes", () =>
  Effect.gen(function* () {
    let refuse = true
    const script = () => Effect.as(query(village.store, `PRAGMA query_only = ${refuse}`), "done")
    const v = stage({ servants: { ix: { script } } })
    const village = yield* v.open()
    fs.rmdirSync(`${v.dir}/.village/failed`)
    const { request, status, error } = yield* village.run({ message: "go" })
    expect([status, error]).toEqual(["running", expect.stringContaining(`village resume ${request}`)])

    refuse = false
    yield* query(village.store, "PRAGMA query_only = false")
    const resumed = yield* Effect.promise(() => until(async () => (await Effect.runPromise(village.resume()))[0]))
    expect(yield* resumed.result).toMatchObject({ request, status: "answered" })
  }),
)
