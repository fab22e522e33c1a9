import type { Expect } from "@village/server/views/bodies"
import type { Destination } from "@village/server/views/judge-bodies"
import { nameOf } from "../daemon/village.ts"
import { words } from "./words.ts"

/** `Ix, Zari → Quality`, or what the judge does in place of delivering. */
export function describeDestination(to: Destination, then: ReadonlyArray<string> = []): string {
  const t = words()
  const [first] = to
  if (first === undefined) return t.returns
  if (first === "(accept)") return t.accepts
  if (first === "(retry)") return t.retries
  if (first === "(undecided)") return t.noRoute
  return [to.map(nameOf).join(", "), ...then.map(nameOf)].join(" → ")
}

/** As a case has it. */
export function expectOf(to: Destination): typeof Expect.Type {
  const [first] = to
  if (first === undefined) return { do: "return" }
  return first === "(accept)" ? { do: "accept" } : first === "(retry)" ? { do: "retry" } : { to }
}

export const describeRule = (rule: number | "otherwise" | "none"): string =>
  typeof rule === "number" ? words().rule(rule) : rule === "otherwise" ? words().otherwise : words().noRule
