import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { since } from "../program/since.ts"

export const trace = Command.make(
  "trace",
  {
    request: Argument.String("request").pipe(
      Argument.withDescription("Its id, or how that begins (default: the latest)"),
      Argument.optional,
    ),
    text: toggle("text", "Add the messages and the answers"),
    json,
  },
  lazy(async () => (await import("./trace.ts")).trace),
).pipe(Command.withDescription("Show one request as a tree: who asked whom, why, and what it cost"))

export const map = Command.make(
  "map",
  {
    format: Flag.Literals("format", ["text", "mermaid", "svg"]).pipe(
      Flag.withDescription("How to draw it"),
      Flag.withDefault("text"),
    ),
    json,
  },
  lazy(async () => (await import("./map.ts")).map),
).pipe(
  Command.withDescription("Draw the servants, the judges and the edges between them"),
  Command.withExamples([{ command: "village map --format svg > map.svg" }]),
)

export const stats = Command.make(
  "stats",
  { since, json },
  lazy(async () => (await import("./stats.ts")).stats),
).pipe(Command.withDescription("Sum up requests, tokens, money and latency by servant, model, judge and day"))
