import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { json, text, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { since } from "../program/since.ts"

export const logs = Command.make(
  "logs",
  {
    follow: toggle("follow", "Keep printing records as they are written").pipe(Flag.withAlias("f")),
    request: text("request", "ID", "Only this request"),
    event: text("event", "NAME", 'Only this event, such as judge or "turn start"'),
    agent: text("agent", "ID", "Only what this servant or judge did"),
    since,
    json,
  },
  lazy(async () => (await import("./logs.ts")).logs),
).pipe(
  Command.withDescription("Print the log: ids, keys and numbers, and never a message"),
  Command.withExamples([{ command: "village logs --event judge --since 2h" }, { command: "village logs --follow" }]),
)
