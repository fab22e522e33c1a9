import type { Invalid } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { makeDataFolder } from "../journal/data-folder.ts"
import type { Database } from "../journal/database.ts"
import { type Journal, makeJournal } from "../journal/journal.ts"
import type { Postgres } from "../journal/postgres/database.ts"
import type { Origin } from "../journal/requests.ts"
import { openSqlite } from "../journal/sqlite.ts"
import { databaseUrl, loadEnvironment } from "../workspace/environment.ts"
import { findWorkspace } from "../workspace/load.ts"

/** PostgreSQL if `VILLAGE_DATABASE_URL` is set, and otherwise SQLite under `.village/`. */
export const openDatabase = Effect.fnUntraced(function* (
  workspaceDir: string,
  env: Environment,
  origin: Origin,
): Effect.fn.Return<Database | Postgres, Invalid, Scope.Scope> {
  const dataDir = yield* makeDataFolder(workspaceDir)
  const url = databaseUrl(env)
  if (url === undefined) return yield* openSqlite(dataDir)
  const { openPostgres } = yield* Effect.promise(() => import("../journal/postgres/database.ts"))
  return yield* openPostgres(url, origin)
})

/** The journal of the village in `dir`. A command that only reads what happened needs no more than this. */
export const openJournal = Effect.fnUntraced(function* (dir: string): Effect.fn.Return<Journal, Invalid, Scope.Scope> {
  const root = yield* findWorkspace(dir)
  return yield* makeJournal(yield* openDatabase(root, yield* loadEnvironment(root), "direct"))
})
