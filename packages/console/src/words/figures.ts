import { language } from "./language.ts"

export const figure = (n: number, options?: Intl.NumberFormatOptions): string =>
  n.toLocaleString(language.value, options)

export function duration(ms: number): string {
  const [unit, size] = ms < 1000 ? ["millisecond", 1] : ms < 600_000 ? ["second", 1000] : ["minute", 60_000]
  return figure(ms / size, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: size === 1000 ? 1 : 0 })
}

export const dollars = (cost: number): string =>
  figure(cost, { style: "currency", currency: "USD", ...(cost < 1 && { maximumSignificantDigits: 2 }) })

export const moment = (time: number): string =>
  new Date(time).toLocaleString(language.value, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" })

export const percent = (share: number): string => figure(share, { style: "percent", maximumFractionDigits: 1 })

/** Of a date such as `2026-03-09`. */
export const day = (date: string): string =>
  new Date(date).toLocaleDateString(language.value, { month: "short", day: "numeric", timeZone: "UTC" })
