import type * as Clock from "effect/Clock"

/** Whole milliseconds from some fixed moment. Unlike the time of day, this cannot jump, so limits are timed by it. */
export const uptimeOn =
  (clock: Clock.Clock): (() => number) =>
  () =>
    Number(clock.monotonicTimeNanosUnsafe() / 1_000_000n)
