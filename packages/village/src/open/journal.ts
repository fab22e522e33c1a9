import type { Invalid } from "@village/core/problems/problem"
import type { Environment } from "@village/core/world/environment"
import { makeDataFolder } from "@village/store/files/data-folder"
import type { Database } from "@village/store/journal/database"
import { type Store, makeStore } from "@village/store/journal/journal"
import type { Origin } from "@village/store/journal/requests"
import type { Postgres } from "@village/store/postgres/database"
import { openSqlite } from "@village/store/sqlite/database"
import { databaseUrl, loadEnvironment } from "@village/workspace/environment"
import { findWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** PostgreSQL if `VILLAGE_DATABASE_URL` is set, and otherwise SQLite under `.village/`. */
export const openDatabase = Effect.fnUntraced(function* (
  workspaceDir: string,
  env: Environment,
  origin: Origin,
): Effect.fn.Return<Database | Postgres, Invalid, Scope.Scope> {
  const dataDir = yield* makeDataFolder(workspaceDir)
  const url = databaseUrl(env)
  if (url === undefined) return { ...(yield* openSqlite(dataDir, origin)), dataFolder: dataDir }
  const { openPostgres } = yield* Effect.promise(() => import("@village/store/postgres/database"))
  return { ...(yield* openPostgres(url, origin)), dataFolder: dataDir }
})

/** The journal of the village in `dir`. A command that only reads what happened needs no more than this. */
export const openJournal = Effect.fnUntraced(function* (dir: string): Effect.fn.Return<Store, Invalid, Scope.Scope> {
  const root = yield* findWorkspace(dir)
  return yield* makeStore(yield* openDatabase(root, yield* loadEnvironment(root), "direct"))
})
