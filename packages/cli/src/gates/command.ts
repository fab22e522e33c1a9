import { CompletionAction, ExplorerAction, type GateAction, type GateName } from "@village/core/assessment/gate-actions"
import { GateMode } from "@village/core/world/gate-settings"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { json, optional, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { since } from "../program/since.ts"

const gateCommand = (name: GateName, actions: ReadonlyArray<GateAction>, description: string) =>
  Command.make(
    name,
    {
      mode: optional(Flag.Literals("mode", GateMode.literals), "MODE", "In place of the mode in world.json"),
      decided: optional(Flag.Literals("decided", actions), "ACTION", "Your own decision, recorded for `gate report`"),
      example: toggle("example", "Print a valid state, and ask nothing"),
      exitCode: toggle("exit-code", "Exit 0 only if `would_auto_apply`, 4 if unavailable, and 1 otherwise"),
      json,
    },
    lazy(async () => (await import("./ask.ts")).ask(name)),
  ).pipe(
    Command.withDescription(`${description} Reads the state as JSON on standard input.`),
    Command.withExamples([{ command: `village gate ${name} --example | village gate ${name}` }]),
  )

const report = Command.make(
  "report",
  { since, json },
  lazy(async () => (await import("./report.ts")).report),
).pipe(Command.withDescription("Show how often each gate agreed with its caller"))

export const gate = Command.make("gate").pipe(
  Command.withDescription("Ask the decision model for a second opinion on an investigation, or on finished work"),
  Command.withSubcommands([
    gateCommand("completion", CompletionAction.literals, "May this work be called finished?"),
    gateCommand("explorer", ExplorerAction.literals, "Is this evidence enough to start a fix?"),
    report,
  ]),
)
