import { checkHealth } from "@village/store/journal/health"
import { inspectSqlite } from "@village/store/sqlite/inspect"
import { openJournal } from "@village/village/open/journal"
import * as Effect from "effect/Effect"
import type { Check } from "./check.ts"

const ok = (summary: string): Check => ({ subject: "journal", status: "ok", summary })
const problem = ({ message }: Error): Check => ({ subject: "journal", status: "problem", summary: message })

export const IN_POSTGRES = ok("messages and answers go to the database in VILLAGE_DATABASE_URL")

export const checkSqlite = (dir: string): Effect.Effect<Check> =>
  Effect.match(inspectSqlite(dir), {
    onSuccess: (file) => ok(file ? `${file} is whole, and has room` : "nothing is stored yet"),
    onFailure: problem,
  })

export const callPostgres = (dir: string): Effect.Effect<Check> =>
  Effect.match(Effect.scoped(Effect.flatMap(openJournal(dir), checkHealth)), {
    onSuccess: () => ok("the database takes writes"),
    onFailure: problem,
  })
