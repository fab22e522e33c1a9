// How well a set of trials went.
import { ReviewOutcome, ReviewQuestion } from "@village/core/assessment/review-record"
import { sumAll } from "effect/Number"
import * as Record from "effect/Record"
import { percentile, type Rate, rateOf } from "./statistics.ts"
import type { Trial } from "./trial.ts"

/** One question of one trial. */
export interface Observation {
  readonly groupId: string
  readonly question: ReviewQuestion
  readonly expected: ReviewOutcome
  readonly got: ReviewOutcome | "failed"
}

export interface ReviewRates {
  /** Findings, where one was expected. */
  readonly detection: Rate
  /** Findings, where none was expected. */
  readonly falseFinding: Rate
  readonly abstention: Rate
}

/** Counts by what was expected, then by what came. */
type Confusion = Record<ReviewOutcome, Record<Observation["got"], number>>

export interface Measures {
  readonly trials: number
  readonly failed: number
  /** Over the questions that were asked, with failed trials in the denominators. */
  readonly all: ReviewRates
  readonly completed: ReviewRates
  readonly confusion: Partial<Record<ReviewQuestion, Confusion>>
  readonly timeMs: { readonly p50: number; readonly p95: number }
  readonly inputTokens: number
}

export const observationsOf = (trials: ReadonlyArray<Trial>): ReadonlyArray<Observation> =>
  trials.flatMap(({ groupId, expected, questions, dimension }) =>
    ReviewQuestion.literals
      .map((question, index) => ({
        groupId,
        question,
        expected: expected[index] ?? "abstain",
        got: questions.find((record) => record.question === question)?.outcome ?? ("failed" as const),
      }))
      .filter(({ question }) => question === (dimension ?? question)),
  )

function ratesOf(observations: ReadonlyArray<Observation>, random: () => number): ReviewRates {
  const share = (outcome: ReviewOutcome, among: (expected: ReviewOutcome) => boolean): Rate =>
    rateOf(
      observations
        .filter(({ expected }) => among(expected))
        .map(({ groupId, got }) => ({ groupId, count: Number(got === outcome), of: 1 })),
      random,
    )
  return {
    detection: share("finding", (expected) => expected === "finding"),
    falseFinding: share("finding", (expected) => expected !== "finding"),
    abstention: share("abstain", () => true),
  }
}

const tabulate = <Key extends string, Value>(keys: ReadonlyArray<Key>, value: (key: Key) => Value) =>
  Record.fromIterableWith(keys, (key) => [key, value(key)]) as Record<Key, Value>

function confusionOf(observations: ReadonlyArray<Observation>): Measures["confusion"] {
  const columns = [...ReviewOutcome.literals, "failed"] as const
  const table = tabulate(ReviewQuestion.literals, () =>
    tabulate(ReviewOutcome.literals, () => tabulate(columns, () => 0)),
  )
  for (const { question, expected, got } of observations) table[question][expected][got]++
  return Record.filter(table, (_, asked) => observations.some(({ question }) => question === asked))
}

export function measuresOf(trials: ReadonlyArray<Trial>, random: () => number): Measures {
  const observations = observationsOf(trials)
  const completed = trials.filter(({ failure }) => failure === undefined)
  const times = trials.map(({ ms }) => ms)
  return {
    trials: trials.length,
    failed: trials.length - completed.length,
    all: ratesOf(observations, random),
    completed: ratesOf(observationsOf(completed), random),
    confusion: confusionOf(observations),
    timeMs: { p50: percentile(times, 50), p95: percentile(times, 95) },
    inputTokens: sumAll(trials.map(({ inputTokens }) => inputTokens)),
  }
}
