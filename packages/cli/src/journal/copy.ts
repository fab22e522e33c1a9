import { invalid } from "@village/core/problems/problem"
import { dataFolderOf } from "@village/store/files/data-folder"
import { copyJournal } from "@village/store/postgres/copy"
import { databaseUrl, loadEnvironment } from "@village/workspace/environment"
import { findWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { note, printJson } from "../terminal/output.ts"
import { printTable } from "../terminal/table.ts"

export const copy: Handler<{ readonly json: boolean }> = Effect.fnUntraced(function* ({ workspace, json }) {
  const dir = yield* findWorkspace(workspace)
  const url = databaseUrl(yield* loadEnvironment(dir))
  if (url === undefined)
    return yield* invalid("VILLAGE_DATABASE_URL is not set", "Set it to the PostgreSQL database to copy to.")
  const rows = yield* copyJournal(dataFolderOf(dir), url)
  if (json) return printJson(rows)
  printTable(["TABLE", "ROWS"], Object.entries(rows))
  return note("Copied. .village/village.db is as it was, and is not used while VILLAGE_DATABASE_URL is set.")
})
