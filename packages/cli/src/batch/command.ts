import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { count, encodingFlag, optional, positive, text, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { requestFlags } from "../run/flags.ts"

export const batch = Command.make(
  "batch",
  {
    file: Argument.String("file").pipe(Argument.withDescription("JSON Lines, or CSV if it is named *.csv or *.tsv")),
    idColumn: text("id-column", "NAME", "Where each row's id is (default: id, or else the line number)"),
    messageColumn: text("message-column", "NAME", "Where each row's message is (default: message)"),
    customerColumn: text(
      "customer-column",
      "NAME",
      "Where each row's customer is (default: customer, if there is one)",
    ),
    encoding: encodingFlag,
    format: optional(
      Flag.Literals("format", ["jsonl", "csv"]),
      "FORMAT",
      "jsonl (the default), or csv: the file's columns, then status, route, answer and cost",
    ),
    concurrency: count("concurrency", "How many rows run at once (default: 8)"),
    again: toggle("again", "Run every row from its start, those that were answered too"),
    ...requestFlags,
    maxCost: positive("max-cost", "USD", "Dollars that the whole batch may spend, over all of its runs"),
    json: toggle("json", "The same as --format jsonl"),
  },
  lazy(async () => (await import("./batch.ts")).batch),
).pipe(
  Command.withShortDescription("Send one request for each row of a file"),
  Command.withDescription(
    "Send one request for each row of a file, and print each result as a line of JSON with the row's id.\n  Exits 0 if every row was answered, 5 if the rest wait for people, and else 1.\n  A second run goes on with the others, and prints them all.",
  ),
  Command.withExamples([
    { command: "village batch tickets.csv --to triage --message-column body > answers.jsonl" },
    { command: "village batch export.csv --encoding shift_jis --format csv > answers.csv" },
  ]),
)
