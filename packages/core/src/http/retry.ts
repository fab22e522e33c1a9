import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { HttpHead } from "./http.ts"

export const isRetryableStatus = (status: number): boolean => status === 408 || status === 429 || status >= 500

/** How long the server asked us to wait, if it did. */
export function retryAfterMs({ headers }: Pick<HttpHead, "headers">, now: number): number | undefined {
  const after = String(headers["retry-after"])
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - now]
  return waits.find((ms) => ms >= 0)
}

/** Waits before the next attempt, when `failures` have come before it: as long as was asked, or else ever longer. */
export const backOff = (failures: number, askedMs: number | undefined): Effect.Effect<void> =>
  Effect.flatMap(Random.next, (jitter) =>
    Effect.sleep(askedMs ?? Math.min(8000, 250 * 2 ** failures) * (1 - jitter / 2)),
  )
