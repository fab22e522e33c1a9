import * as Command from "effect/cli/Command"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

export const check = Command.make(
  "check",
  { strict: toggle("strict", "Exit 2 for a warning about a judge too, such as a rule that can never match"), json },
  lazy(async () => (await import("./check.ts")).check),
).pipe(Command.withDescription("Validate the workspace and show each judge's status. Calls nothing."))
