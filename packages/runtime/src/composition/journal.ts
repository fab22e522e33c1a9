import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { makeDataFolder } from "../journal/data-folder.ts"
import { type Journal, makeJournal } from "../journal/journal.ts"
import { openSqlite } from "../journal/sqlite.ts"
import { findWorkspace } from "../workspace/load.ts"

/** The journal of the village in `dir`. A command that only reads what happened needs no more than this. */
export const openJournal = (dir: string): Effect.Effect<Journal, Invalid, Scope.Scope> =>
  findWorkspace(dir).pipe(Effect.flatMap(makeDataFolder), Effect.flatMap(openSqlite), Effect.flatMap(makeJournal))
