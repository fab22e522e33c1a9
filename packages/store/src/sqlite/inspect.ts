// A thorough look at the journal's file, for `village doctor`.
import * as fs from "node:fs"
import Sqlite from "better-sqlite3"
import * as Effect from "effect/Effect"
import { dataFolderOf } from "../files/data-folder.ts"
import type { JournalError } from "../journal/database.ts"
import { sqliteFileOf, versionOf } from "./database.ts"
import { failureOf } from "./failure.ts"
import { ensureRoom } from "./files.ts"

function ensureWhole(file: string): void {
  const db = new Sqlite(file, { fileMustExist: true })
  try {
    versionOf(db)
    const verdict = String(db.pragma("integrity_check(1)", { simple: true }))
    if (verdict !== "ok") throw new Sqlite.SqliteError(`it is damaged: ${verdict.split("\n").at(-1)}`, "SQLITE_CORRUPT")
  } finally {
    db.close()
  }
}

/** Reads every page, and fails if a request could not be stored. Gives the file, or nothing if there is none yet. */
export function inspectSqlite(workspaceDir: string): Effect.Effect<string | undefined, JournalError> {
  const file = sqliteFileOf(dataFolderOf(workspaceDir))
  return Effect.try({
    try() {
      if (!fs.existsSync(file)) return undefined
      ensureRoom(file)
      ensureWhole(file)
      return file
    },
    catch: (error) => failureOf(file, error),
  })
}
