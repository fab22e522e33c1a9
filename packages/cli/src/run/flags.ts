import * as Flag from "effect/cli/Flag"
import { count, factFlag, positive, text, toggle } from "../program/flags.ts"

export const attach = Flag.String("attach").pipe(
  Flag.withMetavar("FILE"),
  Flag.withDescription("An image, a PDF or a text file to send with the message. May be repeated."),
  Flag.atLeast(0),
)

/** How to run a request. Every command that sends one takes these. */
export const requestFlags = {
  to: text("to", "ID", "The servant, judge or person that gets it (default: the reception)"),
  conversation: text("conversation", "NAME", "Continue this conversation, or start it"),
  customer: text("customer", "ID", "Whom it is for. What servants remember of it is theirs alone."),
  fact: factFlag,
  timeout: positive("timeout", "SECS", "Stop the request after this long"),
  budget: count("budget", "Tokens that it may spend (default: the village's tokenBudget)"),
  maxCost: positive("max-cost", "USD", "Dollars that it may spend. Every model needs its prices set."),
  workDir: text("work-dir", "DIR", "The folder for file tools, in place of each servant's workDir"),
  schema: text("schema", "FILE", "A JSON Schema that the answer must meet"),
  log: toggle("log", "Print the log's lines on standard error"),
}
