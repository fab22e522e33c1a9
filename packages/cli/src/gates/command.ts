import { CompletionAction, ExplorerAction, type GateAction } from "@village/core/assessment/gate-actions"
import { GateMode } from "@village/core/world/gate-settings"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { json, optional, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { since } from "../program/since.ts"
import { checkFlags } from "./flags.ts"

const askFlags = (actions: ReadonlyArray<GateAction>) => ({
  mode: optional(Flag.Literals("mode", GateMode.literals), "MODE", "In place of the mode in world.json"),
  decided: optional(Flag.Literals("decided", actions), "ACTION", "Your own decision, recorded for `gate report`"),
  example: toggle("example", "Print a valid state, and ask nothing"),
  exitCode: toggle("exit-code", "Exit 0 only if `would_auto_apply`, 4 if unavailable, and 1 otherwise"),
  json,
})

const READS = "Reads the state as JSON on standard input."

const completion = Command.make(
  "completion",
  { ...askFlags(CompletionAction.literals), ...checkFlags },
  lazy(async () => (await import("./ask.ts")).completion),
).pipe(
  Command.withDescription(`May this work be called finished? ${READS}`),
  Command.withExamples([
    { command: "village gate completion --example | village gate completion" },
    { command: "village gate completion --require-checks --staged" },
  ]),
)

const explorer = Command.make(
  "explorer",
  askFlags(ExplorerAction.literals),
  lazy(async () => (await import("./ask.ts")).ask("explorer")),
).pipe(
  Command.withDescription(`Is this evidence enough to start a fix? ${READS}`),
  Command.withExamples([{ command: "village gate explorer --example | village gate explorer" }]),
)

const report = Command.make(
  "report",
  { since, json },
  lazy(async () => (await import("./report.ts")).report),
).pipe(Command.withDescription("Show how often each gate agreed with its caller"))

export const gate = Command.make("gate").pipe(
  Command.withDescription("Ask the decision model for a second opinion on an investigation, or on finished work"),
  Command.withSubcommands([completion, explorer, report]),
)
