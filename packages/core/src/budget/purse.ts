// The arithmetic of reserving before spending.
import type * as Effect from "effect/Effect"
import type { Usage } from "../chat/chat-model.ts"
import { priceOf, type Tariff, tidy } from "./price.ts"

export const DEFAULT_OUTPUT_CAP = 4096
const LEAST_OUTPUT_CAP = 256
/** With no cap set, none is sent while every attempt in flight could write this much and the budget still hold. */
const AMPLE_OUTPUT = 32_768

/** One limit on spending, with what has been spent and what attempts in flight have set aside. */
export interface Purse {
  readonly unit: keyof Tariff
  limit: number
  /** The setting or flag that sets the limit, for a refusal to name. */
  readonly setting: string
  spent: number
  reserved: number
  /** Attempts that hold a reservation. */
  inFlight: number
  /** Called when one of them settles. */
  waiters: Set<() => void> | undefined
  /** For the one purse that other processes draw on too: tells them of our share, and lowers `limit` by theirs. */
  readonly reconcile?: Effect.Effect<void>
}

export const makePurse = (unit: Purse["unit"], limit: number, setting: string, spent = 0): Purse => ({
  unit,
  limit,
  setting,
  spent,
  reserved: 0,
  inFlight: 0,
  waiters: undefined,
})

/** What an attempt expects to use. */
export interface Estimate {
  readonly tariff: Tariff
  readonly inputTokens: number
  /** The model's own cap, if it has one. */
  readonly outputTokens: number | undefined
}

export type Fit =
  /** `cap` is what to send as the most output; `reserve` is what to set aside for. */
  | { readonly verdict: "fits"; readonly cap: number | undefined; readonly reserve: Usage }
  | { readonly verdict: "wait" | "refused"; readonly purse: Purse }

/** How many tokens of output the purse can pay for, once the input is paid. */
function affordable(purse: Purse, { tariff, inputTokens }: Estimate, reserved: number): number {
  const rates = tariff[purse.unit]
  if (!rates) return Infinity
  const left = tidy(purse.limit - purse.spent - reserved - inputTokens * Math.max(rates.input, rates.cacheWrite))
  if (left < 0) return -1
  return rates.output === 0 ? Infinity : Math.floor(tidy(left / rates.output))
}

/** An attempt that doesn't fit waits for those in flight, then goes with a lower cap, and only then is refused. */
export function fit(purses: ReadonlyArray<Purse>, estimate: Estimate): Fit {
  const wanted = estimate.outputTokens ?? DEFAULT_OUTPUT_CAP
  let cap = wanted
  let ample = estimate.outputTokens === undefined
  for (const purse of purses) {
    const tokens = affordable(purse, estimate, purse.reserved)
    if (tokens < wanted && purse.inFlight > 0) return { verdict: "wait", purse }
    if (tokens < Math.min(wanted, LEAST_OUTPUT_CAP)) return { verdict: "refused", purse }
    cap = Math.min(cap, tokens)
    ample &&= tokens >= AMPLE_OUTPUT * (purse.inFlight + 1)
  }
  const { inputTokens } = estimate
  const reserve = { inputTokens, cachedTokens: 0, outputTokens: cap }
  return { verdict: "fits", cap: ample ? undefined : cap, reserve }
}

/** The purse that could not pay for the smallest such attempt, even with nothing in flight. */
export const emptyPurse = (purses: ReadonlyArray<Purse>, estimate: Estimate): Purse | undefined =>
  purses.find((purse) => affordable(purse, estimate, 0) < Math.min(estimate.outputTokens ?? Infinity, LEAST_OUTPUT_CAP))

export const isOverdrawn = (purse: Purse): boolean => tidy(purse.spent + purse.reserved) > purse.limit

/** Sets `reserve` aside in every purse. The function returned gives it up, and charges what was really used. */
export function hold(purses: ReadonlyArray<Purse>, tariff: Tariff, reserve: Usage): (used?: Usage) => void {
  const move = (sign: 1 | -1, used?: Usage): void => {
    for (const purse of purses) {
      const rates = tariff[purse.unit]
      if (!rates) continue
      purse.inFlight += sign
      purse.reserved = purse.inFlight === 0 ? 0 : purse.reserved + sign * priceOf(rates, reserve)
      if (used) purse.spent = tidy(purse.spent + priceOf(rates, used))
    }
  }
  move(1)
  return (used) => {
    move(-1, used)
    for (const { waiters } of purses) if (waiters) for (const wake of Array.from(waiters)) wake()
  }
}

export const exhausted = (purse: Purse): string =>
  `the ${purse.unit === "tokens" ? "token budget" : "cost limit"} (${purse.setting}) has too little left to pay for it`
