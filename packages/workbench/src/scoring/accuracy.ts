// How well the model answered one question, against the cases' labels.
import type { Answer } from "@village/core/decision/question"
import type { Case, Label } from "@village/core/judges/case"
import { sumAll } from "effect/Number"

/** One call for a labelled case. It has no answer if the call was undecided. */
export interface LabelledCall {
  readonly case: Case
  readonly label: Label
  readonly answer: Answer | undefined
}

export interface Miss {
  readonly line: number
  readonly message: string
  readonly expected: Label
  readonly got: Label
  /** How sure the model was of its wrong answer. */
  readonly p: number
}

export interface QuestionScore {
  readonly labelled: number
  /** An undecided call counts as wrong. Null, like the next, with nothing to measure. */
  readonly accuracy: number | null
  /** The gap between how sure the model was and how often it was right, averaged over ten bands of sureness. */
  readonly calibrationError: number | null
  /** Every pair that occurred, the commonest first. */
  readonly confusion: ReadonlyArray<{ readonly expected: Label; readonly got: Label; readonly count: number }>
  /** The surest first. */
  readonly worstMisses: ReadonlyArray<Miss>
}

const BANDS = 10
const MISSES_KEPT = 10

export function scoreQuestion(attempts: ReadonlyArray<LabelledCall>): QuestionScore {
  const guesses = attempts.flatMap(({ case: { line, message }, label, answer }) =>
    answer ? { line, message, expected: label, ...guessOf(answer) } : [],
  )
  const misses = guesses.filter(({ expected, got }) => expected !== got)
  const bands = Map.groupBy(guesses, ({ p }) => Math.min(BANDS - 1, Math.floor(p * BANDS)))
  const gaps = [...bands.values()].map((band) =>
    Math.abs(sumAll(band.map(({ expected, got, p }) => Number(expected === got) - p))),
  )
  const pairs = Map.groupBy(guesses, ({ expected, got }) => `${expected} ${got}`)
  return {
    labelled: attempts.length,
    accuracy: share(guesses.length - misses.length, attempts.length),
    calibrationError: share(sumAll(gaps), guesses.length),
    confusion: [...pairs.values()]
      .map((same) => ({ expected: same[0]!.expected, got: same[0]!.got, count: same.length }))
      .toSorted((a, b) => b.count - a.count),
    worstMisses: [...new Map(misses.map((miss) => [miss.line, miss])).values()]
      .toSorted((a, b) => b.p - a.p)
      .slice(0, MISSES_KEPT),
  }
}

export function guessOf(answer: Answer): Pick<Miss, "got" | "p"> {
  if (answer.type !== "noul") return { got: answer.value, p: answer.p }
  return answer.value >= 0.5 ? { got: true, p: answer.value } : { got: false, p: tidy(1 - answer.value) }
}

const share = (part: number, whole: number): number | null => (whole === 0 ? null : tidy(part / whole))
const tidy = (number: number): number => Number(number.toFixed(12))
