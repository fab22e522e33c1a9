import * as Command from "effect/cli/Command"
import { json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

export const check = Command.make(
  "check",
  { json },
  lazy(async () => (await import("./check.ts")).check),
).pipe(Command.withDescription("Validate the workspace and show each judge's status. Calls nothing."))
