import type * as Clock from "effect/Clock"

/** Whole milliseconds from some fixed moment. Unlike the time of day, this cannot jump, so limits are timed by it. */
export const uptimeOn =
  (clock: Clock.Clock): (() => number) =>
  () =>
    Number(clock.monotonicTimeNanosUnsafe() / 1_000_000n)

/**
 * Gives the milliseconds since it was called, for a lease or a token, whose age must never be understated.
 * The time of day can be set back, and uptime stands still while the machine sleeps, so it goes by the larger.
 */
export function startAging(): () => number {
  const [timeOfDay, uptime] = [Date.now(), performance.now()]
  return () => Math.max(Date.now() - timeOfDay, performance.now() - uptime)
}
