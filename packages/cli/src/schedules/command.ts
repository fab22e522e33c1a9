import * as Command from "effect/cli/Command"
import { json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const list = Command.make(
  "list",
  { json },
  lazy(async () => (await import("./list.ts")).list),
).pipe(Command.withDescription("List the schedules, when each runs next and how it last ended"))

export const schedule = Command.make("schedule").pipe(
  Command.withDescription("See the requests that `village serve` sends by the clock"),
  Command.withSubcommands([list]),
)
