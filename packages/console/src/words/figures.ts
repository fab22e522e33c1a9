import { language } from "./language.ts"

export const figure = (n: number, options?: Intl.NumberFormatOptions): string =>
  n.toLocaleString(language.value, options)

/** A request can wait days for a person. */
const UNITS = [
  { unit: "day", size: 86_400_000, from: 172_800_000, digits: 1 },
  { unit: "hour", size: 3_600_000, from: 7_200_000, digits: 1 },
  { unit: "minute", size: 60_000, from: 600_000, digits: 0 },
  { unit: "second", size: 1000, from: 1000, digits: 1 },
  { unit: "millisecond", size: 1, from: -Infinity, digits: 0 },
]

export function duration(ms: number): string {
  const { unit, size, digits } = UNITS.find(({ from }) => ms >= from)!
  return figure(ms / size, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: digits })
}

export const dollars = (cost: number): string =>
  figure(cost, { style: "currency", currency: "USD", ...(cost < 1 && { maximumSignificantDigits: 2 }) })

export const moment = (time: number): string =>
  new Date(time).toLocaleString(language.value, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" })

export const percent = (share: number): string => figure(share, { style: "percent", maximumFractionDigits: 1 })

/** Of a date such as `2026-03-09`. */
export const day = (date: string): string =>
  new Date(date).toLocaleDateString(language.value, { month: "short", day: "numeric", timeZone: "UTC" })
