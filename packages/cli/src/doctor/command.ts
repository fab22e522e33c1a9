import * as Command from "effect/cli/Command"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

export const doctor = Command.make(
  "doctor",
  { live: toggle("live", "Also make one small call to each model"), json },
  lazy(async () => (await import("./doctor.ts")).doctor),
).pipe(Command.withDescription("Show what is set up, what is missing, and what would be sent where"))
