import { defaultReviewSettings } from "@village/core/world/review-settings"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Schema from "effect/Schema"
import { describe, expect, test } from "vitest"
import { DataSet, tuningSet } from "./data-set.ts"
import { measuresOf } from "./measures.ts"
import { promotionOf } from "./promotion.ts"
import { percentile, rateOf } from "./statistics.ts"
import { FORMS, inquiryFor } from "./trial.ts"

function seeded() {
  const generator = Effect.runSync(Random.withSeed(Random.Random, 1))
  return () => generator.nextDoubleUnsafe()
}

const range = (length, make) => Array.from({ length }, (_, n) => make(n))

/** A trial in which only grounding is in doubt. */
const trial = (groupId, expected, got, more = {}) => ({
  groupId,
  split: "final",
  expected: ["satisfied", expected, "satisfied"],
  failure: got ? undefined : "timeout",
  questions: got
    ? Object.entries({ request_fit: "satisfied", grounding: got, verification: "satisfied" }).map(
        ([question, outcome]) => ({ question, outcome }),
      )
    : [],
  ms: 100,
  inputTokens: 500,
  ...more,
})

describe("statistics", () => {
  test("a percentile is the value at the nearest rank", () => {
    expect([5, 30, 50, 95].map((percent) => percentile([50, 15, 40, 20, 35], percent))).toEqual([15, 20, 35, 50])
  })

  // Resampling 40 groups of which 20 are hits is Binomial(40, 0.5): P(≤13) = 0.019, P(≤14) = 0.040, P(≤25) = 0.960, P(≤26) = 0.981.
  test.each([1, 10])("the interval is the binomial one, with %i trials in each group", (repeats) => {
    const tallies = range(40 * repeats, (n) => ({ groupId: `${n % 40}`, count: n % 2, of: 1 }))
    expect(rateOf(tallies, seeded())).toEqual({
      count: 20 * repeats,
      of: 40 * repeats,
      value: 0.5,
      interval: [14 / 40, 26 / 40],
    })
  })

  // From listing all 6^6 resamples as fractions: the 1.5% to 3.5% points, and the 96.5% to 98.5% points.
  test("with groups of unequal size, the interval is that of every possible resample", () => {
    const tallies = [
      [2, 2],
      [1, 3],
      [0, 1],
      [3, 4],
      [1, 2],
      [0, 2],
    ].map(([count, of], n) => ({ groupId: `${n}`, count, of }))
    const [low, high] = rateOf(tallies, seeded()).interval
    expect(low).toSatisfy((value) => value >= 1 / 6 && value <= 2 / 9)
    expect(high).toSatisfy((value) => value >= 13 / 18 && value <= 13 / 17)
  })

  test("a rate of nothing has no value", () => {
    expect(rateOf([], seeded())).toEqual({ count: 0, of: 0, value: null, interval: null })
  })

  test("failed trials count against the rates, and are left out of those for completed trials", () => {
    const trials = [
      trial("a", "finding", "finding"),
      trial("b", "finding", "abstain"),
      trial("c", "finding", undefined, { ms: 5000 }),
      trial("d", "satisfied", "finding"),
    ]
    expect(measuresOf(trials, seeded())).toMatchObject({
      trials: 4,
      failed: 1,
      all: { detection: { count: 1, of: 3 }, falseFinding: { count: 1, of: 9 }, abstention: { count: 1, of: 12 } },
      completed: { detection: { value: 0.5 }, falseFinding: { count: 1, of: 7 }, abstention: { count: 1, of: 9 } },
      confusion: { grounding: { finding: { satisfied: 0, finding: 1, not_applicable: 0, abstain: 1, failed: 1 } } },
      timeMs: { p50: 100, p95: 5000 },
    })
  })
})

describe("promotion", () => {
  const observed = {
    requests: 100,
    needlessReconsiderations: 5,
    mixedUpRequests: 0,
    missedTruncations: 0,
    reconsiderationToolCalls: 0,
    whole: { requests: 100, cost: 1.5, p95Ms: 10_000 },
    claims: { requests: 200, cost: 3.6, p95Ms: 12_000 },
  }

  /** By default, claim checks that stand exactly on each bound. */
  function trials({ groups = 40, detected = 20, passed = 2, falseFindings = 2, wholeDetected = 10, ...more } = {}) {
    const some = (method, expected, got, extra) =>
      ["en", "ja"].flatMap((language) =>
        range(groups, (n) => trial(`${expected}${n}`, expected, got(n), { language, method, ...extra })),
      )
    const extra = { ms: 120, inputTokens: 600, ...more }
    return [
      ...some("whole", "finding", (n) => (n < wholeDetected ? "finding" : "abstain")),
      ...some("whole", "satisfied", () => "satisfied"),
      ...some("whole", "abstain", () => "abstain"),
      ...some(
        "claims",
        "finding",
        (n) => (n < detected ? "finding" : n < detected + passed ? "satisfied" : "abstain"),
        extra,
      ),
      ...some("claims", "satisfied", (n) => (n < falseFindings ? "finding" : "satisfied"), extra),
      ...some(
        "claims",
        "abstain",
        (n) => (n < falseFindings ? "finding" : n < falseFindings + passed ? "satisfied" : "abstain"),
        extra,
      ),
    ]
  }
  const promotion = (changes) => promotionOf({ trials: trials(), frozen: true, observed, ...changes }, seeded())
  const failing = (count) =>
    trials().map((each, n, all) => (n >= all.length - count ? { ...each, failure: "timeout", questions: [] } : each))

  test("is earned with every measure on its bound", () => {
    expect(promotion({ trials: failing(1) }).earned).toBe(true)
  })

  test.each([
    [{ trials: trials({ detected: 19 }) }, ["contradictions_detected"]],
    [{ trials: trials({ falseFindings: 3 }) }, ["false_findings_on_supported", "false_findings_on_unsupported"]],
    [{ trials: trials({ passed: 3 }) }, ["contradicted_passed_as_supported", "unsupported_passed_as_supported"]],
    [
      { trials: trials({ groups: 39, passed: 1, falseFindings: 1 }) },
      ["unseen_groups", "supported_groups", "contradicted_groups", "unsupported_groups"],
    ],
    [{ trials: trials({ wholeDetected: 18 }) }, ["least_gain_over_whole"]],
    [{ observed: { ...observed, claims: { ...observed.claims, cost: 3.61 } } }, ["cost_against_whole"]],
    [{ observed: { ...observed, claims: { ...observed.claims, p95Ms: 12_001 } } }, ["p95_time_against_whole"]],
    [{ observed: { ...observed, whole: undefined } }, ["cost_against_whole", "p95_time_against_whole"]],
    [{ trials: failing(2) }, ["trials_completed"]],
    [{ frozen: false }, ["thresholds_frozen"]],
    [
      { observed: { ...observed, needlessReconsiderations: 6, mixedUpRequests: 1 } },
      ["needless_reconsiderations_per_100", "mixed_up_requests"],
    ],
    [{ observed: { ...observed, missedTruncations: undefined } }, ["missed_truncations"]],
  ])("is lost just past a bound (%#)", (changes, unmet) => {
    const { earned, criteria } = promotion(changes)
    expect([earned, criteria.filter(({ met }) => !met).map(({ name }) => name)]).toEqual([false, unmet])
  })

  test("does not depend on the cost and time of the decision call", () => {
    expect(promotion({ trials: trials({ ms: 900, inputTokens: 5000 }) }).earned).toBe(true)
  })

  test("takes nothing from the tuning split, and counts what was not measured as not met", () => {
    const tuned = trials().map((each) => ({ ...each, split: "tune" }))
    const { criteria } = promotion({ trials: tuned, frozen: undefined, observed: undefined })
    expect(criteria.filter(({ value, met }) => value !== null || met)).toEqual([])
  })
})

describe("a data set", () => {
  const decode = Schema.decodeUnknownSync(DataSet)

  test("that we ship is valid, and for tuning only", () => {
    expect(new Set(tuningSet.map(({ split }) => split))).toEqual(new Set(["tune"]))
  })

  test("is refused if a group is in both splits", () => {
    expect(() => decode([...tuningSet, { ...tuningSet[0], id: "new", split: "final" }])).toThrow(/is in both splits/)
  })

  test("can be asked with the wording, the choices or the input changed on its own", () => {
    const parts = (form) => {
      const { state, questions } = inquiryFor(tuningSet[0].en, form, defaultReviewSettings())
      const { ask, options } = questions.get("claim_1") ?? questions.get("grounding")
      return [ask.split(" ")[0], options.size, "claim_1" in state.tool_results[0]]
    }
    expect(parts(FORMS.claims)).toEqual(["Compare", 3, true])
    expect(parts({ ...FORMS.claims, wording: "whole" })).toEqual(["Does", 3, true])
    expect(parts({ ...FORMS.claims, choices: "whole" })).toEqual(["Compare", 4, true])
    expect(parts({ ...FORMS.claims, input: "whole" })).toEqual(["Compare", 3, false])
  })
})
