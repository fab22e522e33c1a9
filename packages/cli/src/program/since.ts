import * as Flag from "effect/cli/Flag"
import * as Option from "effect/Option"
import { optional } from "./flags.ts"

const UNIT_MS: Readonly<Record<string, number>> = { s: 1e3, m: 6e4, h: 3.6e6, d: 8.64e7, w: 6.048e8 }

/** Only ISO dates: `Date.parse` would also guess at `1/2` and `5`. */
function timeOf(typed: string): Option.Option<number> {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(typed) ?? []
  const ago = Number(amount) * (UNIT_MS[unit] ?? NaN)
  const time = /^\d{4}-\d\d-\d\d/.test(typed) ? Date.parse(typed) : Math.max(0, Date.now() - ago)
  return Number.isNaN(time) ? Option.none() : Option.some(time)
}

/** `--since`, as milliseconds since 1970. */
export const since = optional(
  Flag.filterMap(
    Flag.String("since"),
    timeOf,
    () => "a span such as 30m, 2h or 7d, or a time such as 2027-01-31T09:00",
  ),
  "WHEN",
  "Only from this long ago (30m, 2h, 7d), or from this date or time",
)
