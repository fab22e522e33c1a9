import { placeValues } from "@village/core/judges/file/mistakes"
import type { JudgeFile } from "@village/core/judges/judge"
import type { Place } from "@village/core/problems/problem"

export interface RulePlace {
  /** From 1. */
  readonly rule: number | "otherwise"
  readonly when?: string
  readonly place: Place | undefined
}

/** Where each rule's condition stands in the text that `file` was read from, and then where `otherwise` does. */
export function placeRules({ rules }: JudgeFile, text: string): Array<RulePlace> {
  const places = placeValues(text, [...rules.map((_, index) => ["rules", index, "when"]), ["otherwise"]])
  return [
    ...rules.map(({ when }, index) => ({ rule: index + 1, when, place: places[index] })),
    { rule: "otherwise", place: places[rules.length] },
  ]
}
