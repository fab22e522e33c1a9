import * as Command from "effect/cli/Command"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

export const doctor = Command.make(
  "doctor",
  { live: toggle("live", "Also call each model as a turn would, with its tools"), json },
  lazy(async () => (await import("./doctor.ts")).doctor),
).pipe(Command.withDescription("Show what is set up, what is missing, and what would be sent where"))
