export function duration(ms: number | null): string {
  if (ms === null) return ""
  return ms < 1000
    ? `${Math.round(ms)} ms`
    : ms < 600_000
      ? `${(ms / 1000).toFixed(1)} s`
      : `${Math.round(ms / 60_000)} min`
}

/** Cents for a large sum, and two figures for a small one. */
export const dollars = (cost: number | null | undefined): string =>
  typeof cost !== "number"
    ? ""
    : `$${cost >= 1 || cost === 0 ? cost.toFixed(2) : cost.toFixed(Math.max(2, 1 - Math.floor(Math.log10(cost))))}`
