import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { count, json } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const handlers = () => import("./conversations.ts")

const name = Argument.String("conversation").pipe(
  Argument.withDescription("Its name, or the id of the request that began it"),
)

const list = Command.make(
  "list",
  { limit: count("limit", "How many to list (default: 50)"), json },
  lazy(async () => (await handlers()).list),
).pipe(Command.withDescription("List conversations, the latest first"))

const show = Command.make(
  "show",
  { name, json },
  lazy(async () => (await handlers()).show),
).pipe(Command.withDescription("Print what was asked and answered"))

const fork = Command.make(
  "fork",
  { name, copy: Argument.String("new-name").pipe(Argument.withDescription("What to call the copy")) },
  lazy(async () => (await handlers()).fork),
).pipe(Command.withDescription("Start a new conversation from a copy of this one's histories, blackboard and facts"))

const exported = Command.make(
  "export",
  { name, json },
  lazy(async () => (await handlers()).exportAll),
).pipe(Command.withDescription("Print its requests, every servant's history, the blackboard and the facts, as JSON"))

const rm = Command.make(
  "rm",
  { name },
  lazy(async () => (await handlers()).remove),
).pipe(Command.withAlias("delete"), Command.withDescription("Delete it and its requests, and erase their text"))

export const conversation = Command.make("conversation").pipe(
  Command.withAlias("conversations"),
  Command.withDescription("List, show, fork, export and delete conversations"),
  Command.withSubcommands([list, show, fork, exported, rm]),
)

export const forget = Command.make(
  "forget",
  { customer: Argument.String("customer").pipe(Argument.withDescription("The id that their requests gave")), json },
  lazy(async () => (await import("./forget.ts")).forget),
).pipe(
  Command.withShortDescription("Erase all that is held of a customer"),
  Command.withDescription(
    "Cancel a customer's requests, and erase their conversations, memories, attachments, and what judges learnt of them",
  ),
)
