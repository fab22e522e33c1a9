import * as Command from "effect/cli/Command"
import { json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const copy = Command.make(
  "copy",
  { json },
  lazy(async () => (await import("./copy.ts")).copy),
).pipe(Command.withDescription("Copy .village/village.db, whole, to the empty database in VILLAGE_DATABASE_URL"))

export const journal = Command.make("journal").pipe(
  Command.withDescription("Move the journal from SQLite to PostgreSQL"),
  Command.withSubcommands([copy]),
)
