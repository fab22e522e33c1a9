import * as fs from "node:fs"
import * as path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import { type Invalid, invalid } from "@village/core/problems/problem"
import Sqlite from "better-sqlite3"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Database, JournalError, type Statement } from "./database.ts"
import { migrations } from "./migrations.ts"
import { holdOwnership } from "./owner-lock.ts"

const BUSY_MS = 30_000

// All that `judge replay` reads, side by side, so that it need not page through every request's text.
// It is no migration because only SQLite indexes a value of any length.
const DECISIONS_INDEX = `CREATE INDEX IF NOT EXISTS entries_decided ON entries (request, kind, seq, step, value)
  WHERE kind = 'route' OR kind = 'decision'`

function describe(file: string, error: unknown): string {
  if (!(error instanceof Sqlite.SqliteError)) return `${file}: ${errorMessage(error)}`
  const fix = /FULL|IOERR/.test(error.code) ? " Free some disk space; what was stored is intact." : ""
  return `The journal ${file} cannot be used: ${error.message} (${error.code}).${fix}`
}

/** SQLite does not wait for the lock that this takes, and another process may be opening the same new file. */
function useWal(db: Sqlite.Database): void {
  try {
    db.pragma("journal_mode = WAL")
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY")) throw error
    // This does wait, and throws if it waits too long.
    db.exec("BEGIN EXCLUSIVE; COMMIT")
    useWal(db)
  }
}

function migrate(db: Sqlite.Database): void {
  const version = (): number => Number(db.pragma("user_version", { simple: true }))
  if (version() > migrations.length) {
    throw new Error(
      `it has format ${version()}, from a newer Village. This one reads up to ${migrations.length}: upgrade it.`,
    )
  }
  useWal(db)
  db.pragma("synchronous = NORMAL")
  if (version() === migrations.length) return
  db.transaction(() => {
    // Read again under the lock: another process may have got here first.
    for (const migration of migrations.slice(version())) db.exec(migration)
    db.exec(DECISIONS_INDEX)
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}

/** The journal's database in `dataDir`, which any number of processes can have open. */
export const openSqlite = Effect.fnUntraced(function* (
  dataDir: string,
): Effect.fn.Return<Database, Invalid, Scope.Scope> {
  const file = path.join(dataDir, "village.db")
  const opening = <A>(open: () => A): Effect.Effect<A, Invalid> =>
    Effect.try({ try: open, catch: (error) => invalid(describe(file, error)) })
  const attempt = <A>(run: () => A): Effect.Effect<A, JournalError> =>
    Effect.try({ try: run, catch: (error) => new JournalError({ message: describe(file, error) }) })

  const db = yield* Effect.acquireRelease(
    opening(() => {
      // SQLite gives its other files the mode of this one. Opening one that exists would drop our locks on it.
      if (!fs.existsSync(file)) fs.writeFileSync(file, "", { flag: "a", mode: 0o600 })
      return new Sqlite(file, { timeout: BUSY_MS })
    }),
    (opened) => Effect.sync(() => opened.close()),
  )
  yield* opening(() => migrate(db))
  const ownership = yield* Effect.acquireRelease(
    opening(() => holdOwnership(dataDir)),
    ({ release }) => Effect.sync(release),
  )

  const prepared = new Map<string, Sqlite.Statement>()
  const prepare = (sql: string): Sqlite.Statement => {
    let statement = prepared.get(sql)
    if (!statement) prepared.set(sql, (statement = db.prepare(sql)))
    return statement
  }
  const runAll = db.transaction((statements: ReadonlyArray<Statement>) => {
    for (const { sql, params } of statements) prepare(sql).run(...params)
  })

  return {
    owner: ownership.owner,
    isAlive: (owner) => Effect.sync(() => ownership.isAlive(owner)),
    query: <Row>(sql: string, params: ReadonlyArray<unknown> = []) =>
      attempt(() => {
        const statement = prepare(sql)
        if (statement.reader) return statement.all(params) as Array<Row>
        statement.run(params)
        return []
      }),
    commit: (statements, sync) =>
      attempt(() => {
        if (!sync) return runAll.immediate(statements)
        db.exec("PRAGMA synchronous = FULL")
        try {
          runAll.immediate(statements)
        } finally {
          db.exec("PRAGMA synchronous = NORMAL")
        }
      }),
  }
})
