import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { json, text } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const edits = () => import("./edit.ts")

const id = Argument.String("id").pipe(Argument.withDescription("The servant's id"))
const targets = Argument.String("target").pipe(Argument.withDescription("Servants or judges"), Argument.atLeast(1))

const list = Command.make(
  "list",
  { json },
  lazy(async () => (await import("./list.ts")).list),
).pipe(Command.withDescription("List the servants, their models and whom they can reach"))

const add = Command.make(
  "add",
  {
    id,
    name: text("name", "NAME", "Its display name (default: the id)"),
    description: text("description", "TEXT", "What it is good at, which other servants read"),
    model: text("model", "ID", "One of `modelTemplates` (default: the first)"),
    workDir: text("work-dir", "DIR", "The folder that its file tools reach, from the workspace"),
  },
  lazy(async () => (await edits()).add),
).pipe(
  Command.withDescription("Add a servant"),
  Command.withExamples([{ command: 'village agent add scout --name Scout --description "Finds things in the code"' }]),
)

const rm = Command.make(
  "rm",
  { id },
  lazy(async () => (await edits()).remove),
).pipe(Command.withDescription("Remove a servant and every edge to it. Its folder under agents/ is kept."))

const connect = Command.make(
  "connect",
  { id, targets },
  lazy(async () => (await edits()).connect),
).pipe(
  Command.withDescription("Let a servant deliver to other servants, or call judges"),
  Command.withExamples([{ command: "village agent connect luna scout triage" }]),
)

const disconnect = Command.make(
  "disconnect",
  { id, targets },
  lazy(async () => (await edits()).disconnect),
).pipe(Command.withDescription("Remove edges from a servant"))

export const agent = Command.make("agent").pipe(
  Command.withDescription("List servants, and edit them and their edges in world.json"),
  Command.withSubcommands([list, add, rm, connect, disconnect]),
)
