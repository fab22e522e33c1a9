import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const handlers = () => import("./approvals.ts")

const ids = Argument.String("id").pipe(Argument.withDescription("As `village approvals` shows it"), Argument.atLeast(1))

const allow = Command.make(
  "allow",
  { ids, always: toggle("always", "Allow it from now on") },
  lazy(async () => (await handlers()).allow),
).pipe(Command.withDescription("Allow a call that is waiting, or a refused one the next time that it is made"))

const deny = Command.make(
  "deny",
  { ids },
  lazy(async () => (await handlers()).deny),
).pipe(Command.withDescription("Refuse a call that is waiting, dismiss a refused one, or take back what was allowed"))

export const approvals = Command.make(
  "approvals",
  { json, waiting: toggle("waiting", "List what a daemon's requests are waiting for instead") },
  lazy(async () => (await handlers()).list),
).pipe(
  Command.withDescription("List and settle what servants needed a person to allow"),
  Command.withSubcommands([allow, deny]),
)
