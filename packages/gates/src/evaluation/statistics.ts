import { sumAll } from "effect/Number"

const RESAMPLES = 2000

/** What one observation adds to a rate's numerator and denominator. */
export interface RateShare {
  readonly groupId: string
  readonly count: number
  readonly of: number
}

/** With nothing in its denominator, a rate has no value and no interval. */
export interface Rate {
  readonly count: number
  readonly of: number
  readonly value: number | null
  /** 95%, by a percentile bootstrap over groups. */
  readonly interval: readonly [number, number] | null
}

export const ratio = (count: number, of: number): number | null => (of > 0 ? count / of : null)

/** By nearest rank, and so always one of the values; 0 if there are none. */
export const percentile = (values: ReadonlyArray<number>, percent: number): number =>
  Float64Array.from(values).sort()[Math.ceil((values.length * percent) / 100) - 1] ?? 0

/** Whole groups are drawn, so repeating a trial or rewording a case cannot narrow the interval. */
export function rateOf(shares: ReadonlyArray<RateShare>, random: () => number): Rate {
  const counted = shares.filter(({ of }) => of > 0)
  const groups = [...Map.groupBy(counted, ({ groupId }) => groupId).values()]
  const counts = groups.map((group) => sumAll(group.map(({ count }) => count)))
  const sizes = groups.map((group) => sumAll(group.map(({ of }) => of)))
  const [count, of] = [sumAll(counts), sumAll(sizes)]
  if (of === 0) return { count, of, value: null, interval: null }

  const resampled = Array.from({ length: RESAMPLES }, () => {
    let [drawnCount, drawnSize] = [0, 0]
    for (let draws = groups.length; draws > 0; draws--) {
      const index = Math.floor(random() * groups.length)
      drawnCount += counts[index] ?? 0
      drawnSize += sizes[index] ?? 0
    }
    return drawnCount / drawnSize
  })
  return { count, of, value: count / of, interval: [percentile(resampled, 2.5), percentile(resampled, 97.5)] }
}
