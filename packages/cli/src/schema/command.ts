import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { lazy } from "../program/lazy.ts"

export const schema = Command.make(
  "schema",
  {
    file: Argument.Literals("file", ["world", "judge", "hooks"]).pipe(
      Argument.withDescription("world.json, judge.toml or hooks.json"),
    ),
  },
  lazy(async () => (await import("./schema.ts")).schema),
).pipe(
  Command.withDescription("Print the JSON Schema with which editors complete a file"),
  Command.withExamples([{ command: "village schema world > .schemas/world.json" }]),
)
