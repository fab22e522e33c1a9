import { ReviewQuestion } from "@village/core/assessment/review-record"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { count, json, optional, text, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"

const status = Command.make(
  "status",
  {
    request: Argument.String("request").pipe(Argument.withDescription("Only this request"), Argument.optional),
    limit: count("limit", "How many of the latest reviews to show (default: 20)"),
    json,
  },
  lazy(async () => (await import("./status.ts")).status),
).pipe(Command.withDescription("Show the latest reviews: how each stands, and what it found"))

/** A flag whose first choice is its default. */
const oneOf = <const Choice extends string>(
  name: string,
  choices: readonly [Choice, Choice],
  description: string,
): Flag.Flag<Choice> =>
  Flag.Literals(name, choices).pipe(Flag.withDescription(description), Flag.withDefault(choices[0]))

export const evalFlags = {
  file: Argument.String("file").pipe(
    Argument.withDescription("A data set (default: the built-in tuning set, which is model-labelled)"),
    Argument.optional,
  ),
  live: toggle("live", "Ask the configured decision model, and not fixed responses"),
  split: optional(Flag.Literals("split", ["tune", "final"]), "SPLIT", "Only the cases of this split"),
  dimension: optional(
    Flag.Literals("dimension", ReviewQuestion.literals),
    "QUESTION",
    "Ask and measure only this question",
  ),
  config: text("config", "FILE", "`answerReview` and `decisionModel` for this run, in place of those in world.json"),
  repetitions: count("repetitions", "How many times each trial is made (default: 1)"),
  warmup: Flag.Int("warmup").pipe(
    Flag.filter(
      (n) => n >= 0,
      () => "a whole number from 0",
    ),
    Flag.withDescription("How many calls are made first and not counted"),
    Flag.withDefault(0),
  ),
  seed: Flag.Int("seed").pipe(Flag.withDescription("For the order of trials and the bootstrap"), Flag.withDefault(1)),
  wording: oneOf("wording", ["claim", "whole"], "Whose question the claim checks ask"),
  choices: oneOf("choices", ["claim", "whole"], "Whose choices the claim checks offer"),
  input: oneOf("input", ["paired", "whole"], "Each paragraph beside its evidence, or the answer at once"),
  frozen: text("frozen", "DIGEST", "The settings digest from before the final split was first run"),
  observed: text("observed", "FILE", "Figures from a village at work, for the criteria that no data set can show"),
  output: text("output", "FILE", "Also write the report there, as JSON"),
  json,
}

const evaluate = Command.make(
  "eval",
  evalFlags,
  lazy(async () => (await import("./evaluate.ts")).evaluate),
).pipe(
  Command.withDescription("Measure a decision model as a reviewer, and whether claim checks have earned promotion"),
  Command.withExamples([
    { command: "village review eval --live" },
    { command: "village review eval cases.json --live --split final --json" },
  ]),
)

export const review = Command.make("review").pipe(
  Command.withDescription("See what answer review found, and measure the reviewer"),
  Command.withSubcommands([status, evaluate]),
)
