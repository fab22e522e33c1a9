import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { checkFlags } from "../gates/flags.ts"
import { json, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { attach, requestFlags } from "./flags.ts"

export const run = Command.make(
  "run",
  {
    words: Argument.String("message").pipe(
      Argument.withDescription("What to ask. A - reads standard input, alone or after a message."),
      Argument.variadic(),
    ),
    attach,
    ...requestFlags,
    stream: Flag.Boolean("stream").pipe(
      Flag.withDescription("Print the answer as it is written (the default on a terminal)"),
      Flag.optional,
    ),
    requireComplete: toggle(
      "require-complete",
      "Exit 0 only if the completion gate finds the work complete; 4 if it is unavailable",
    ),
    ...checkFlags,
    json,
  },
  lazy(async () => (await import("./run.ts")).run),
).pipe(
  Command.withShortDescription("Send one request and print the answer"),
  Command.withDescription(
    "Send one request and print the answer.\n  Exit codes: 0 answered, 1 failed, 2 bad usage or workspace, 3 budget or timeout, 4 undecided,\n  5 waiting for a person, 130 interrupted.",
  ),
  Command.withExamples([
    { command: 'village run "Compare SQLite and PostgreSQL for a small shop"' },
    { command: 'git diff | village run --to ix "Review this change" -' },
    { command: 'village run --attach receipt.jpg "What was the total?"' },
    { command: 'village run --conversation trip --json "And in winter?"' },
  ]),
)
