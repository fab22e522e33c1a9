// Whether checking claim by claim has proved good enough to replace the one question about the whole answer.
import type { ReviewOutcome } from "@village/core/assessment/review-record"
import { tidy } from "@village/core/budget/price"
import { Language } from "@village/core/world/world"
import * as Schema from "effect/Schema"
import { type Observation, observationsOf } from "./measures.ts"
import { rateOf, ratio } from "./statistics.ts"
import type { Method, Trial } from "./trial.ts"

const Count = Schema.optionalKey(Schema.Natural)

const Positive = Schema.Finite.check(Schema.isGreaterThan(0))

/** Of whole requests, from the message to the result, as `village stats` gives them. */
const RequestFigures = Schema.Struct({ requests: Schema.Natural, cost: Positive, p95Ms: Positive })
type RequestFigures = typeof RequestFigures.Type

/** Fewer real requests than this show nothing. */
const LEAST_REQUESTS = 100

/** What a data set cannot show: figures that a person took from a village at work. */
export const Observed = Schema.Struct({
  requests: Schema.Natural,
  needlessReconsiderations: Count,
  mixedUpRequests: Count,
  missedTruncations: Count,
  reconsiderationToolCalls: Count,
  whole: Schema.optionalKey(RequestFigures),
  claims: Schema.optionalKey(RequestFigures),
})
export type Observed = typeof Observed.Type

export interface Criterion {
  readonly name: string
  readonly needs: string
  /** The worse of the two languages. Null when it was not measured, which counts as not met. */
  readonly value: number | null
  readonly met: boolean
}

export interface Promotion {
  readonly earned: boolean
  readonly criteria: ReadonlyArray<Criterion>
}

type Relation = ">=" | ">" | "<="

function criterion(name: string, relation: Relation, bound: number, values: ReadonlyArray<number | null>): Criterion {
  const needs = `${relation} ${bound}`
  if (!values.every((value) => value !== null)) return { name, needs, value: null, met: false }
  const value = relation === "<=" ? Math.max(...values) : Math.min(...values)
  return { name, needs, value, met: { ">=": value >= bound, ">": value > bound, "<=": value <= bound }[relation] }
}

/** The trials of one language. */
type Sample = Record<Method, ReadonlyArray<Trial>>

const grounding = (trials: ReadonlyArray<Trial>, label?: ReviewOutcome): ReadonlyArray<Observation> =>
  observationsOf(trials).filter(
    ({ question, expected }) => question === "grounding" && expected === (label ?? expected),
  )

const groups = ({ claims }: Sample, label?: ReviewOutcome): number | null =>
  claims.length > 0 ? new Set(grounding(claims, label).map(({ groupId }) => groupId)).size : null

function share({ claims }: Sample, label: ReviewOutcome, outcome: ReviewOutcome): number | null {
  const observations = grounding(claims, label)
  return ratio(observations.filter(({ got }) => got === outcome).length, observations.length)
}

/** The low end of the interval of the gain in detection. Both methods' trials of a group are drawn together. */
function leastGain({ claims, whole }: Sample, random: () => number): number | null {
  const shares = (trials: ReadonlyArray<Trial>, weight: number, of: number) =>
    grounding(trials, "finding").map(({ groupId, got }) => ({ groupId, count: got === "finding" ? weight : 0, of }))
  // Each method supplies half of the denominator, since both ran the same trials.
  return rateOf([...shares(claims, 1, 0.5), ...shares(whole, -1, 0.5)], random).interval?.[0] ?? null
}

const completion = ({ claims }: Sample): number | null =>
  ratio(claims.filter(({ failure }) => failure === undefined).length, claims.length)

/** A trial is only the decision call. A request also pays for citations, and for each reconsideration that a finding buys. */
function againstWhole(observed: Observed | undefined, measure: (figures: RequestFigures) => number): number | null {
  const { claims, whole } = observed ?? {}
  if (!claims || !whole || Math.min(claims.requests, whole.requests) < LEAST_REQUESTS) return null
  return tidy(measure(claims) / measure(whole))
}

export interface PromotionEvidence {
  /** Only those of a real model, asked as a village would ask it. */
  readonly trials: ReadonlyArray<Trial>
  /** Whether the settings are those that were frozen beforehand; undefined if none were. */
  readonly frozen: boolean | undefined
  readonly observed: Observed | undefined
}

export function promotionOf({ trials, frozen, observed }: PromotionEvidence, random: () => number): Promotion {
  const samples = Language.literals.map((language): Sample => {
    const unseen = trials.filter((trial) => trial.split === "final" && trial.language === language)
    const { whole = [], claims = [] } = Object.groupBy(unseen, ({ method }) => method)
    return { whole, claims }
  })
  const each = (name: string, relation: Relation, bound: number, measure: (sample: Sample) => number | null) =>
    criterion(name, relation, bound, samples.map(measure))
  const atWork = (name: string, bound: number, count: number | undefined): Criterion =>
    criterion(name, "<=", bound, [
      count === undefined || !observed || observed.requests < LEAST_REQUESTS ? null : count,
    ])
  const needless = observed?.needlessReconsiderations

  const criteria = [
    each("unseen_groups", ">=", 120, (sample) => groups(sample)),
    each("supported_groups", ">=", 40, (sample) => groups(sample, "satisfied")),
    each("contradicted_groups", ">=", 40, (sample) => groups(sample, "finding")),
    each("unsupported_groups", ">=", 40, (sample) => groups(sample, "abstain")),
    each("contradictions_detected", ">=", 0.5, (sample) => share(sample, "finding", "finding")),
    each("false_findings_on_supported", "<=", 0.05, (sample) => share(sample, "satisfied", "finding")),
    each("false_findings_on_unsupported", "<=", 0.05, (sample) => share(sample, "abstain", "finding")),
    ...(samples.some((sample) => groups(sample, "not_applicable"))
      ? [each("false_findings_on_not_applicable", "<=", 0.05, (sample) => share(sample, "not_applicable", "finding"))]
      : []),
    each("contradicted_passed_as_supported", "<=", 0.05, (sample) => share(sample, "finding", "satisfied")),
    each("unsupported_passed_as_supported", "<=", 0.05, (sample) => share(sample, "abstain", "satisfied")),
    each("trials_completed", ">=", 0.99, completion),
    each("least_gain_over_whole", ">", 0, (sample) => leastGain(sample, random)),
    criterion("cost_against_whole", "<=", 1.2, [againstWhole(observed, ({ cost, requests }) => cost / requests)]),
    criterion("p95_time_against_whole", "<=", 1.2, [againstWhole(observed, ({ p95Ms }) => p95Ms)]),
    criterion("thresholds_frozen", ">=", 1, [frozen === undefined ? null : Number(frozen)]),
    atWork("needless_reconsiderations_per_100", 5, needless && observed && (100 * needless) / observed.requests),
    atWork("mixed_up_requests", 0, observed?.mixedUpRequests),
    atWork("missed_truncations", 0, observed?.missedTruncations),
    atWork("reconsideration_tool_calls", 0, observed?.reconsiderationToolCalls),
  ]
  return { earned: criteria.every(({ met }) => met), criteria }
}
