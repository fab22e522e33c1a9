import type { Language } from "../world/world.ts"
import type { Outcome } from "./delivery.ts"
import { defuse, line } from "./envelope.ts"

export interface Section {
  readonly id: string
  readonly name: string
  readonly outcome: Outcome
}

/** An outcome as its reader gets it: the answer, marked if it was cut off, or the reason why there is none. */
export function outcomeText(language: Language, outcome: Outcome): string {
  if (outcome.status !== "answered") return line(language, "unanswered", outcome.reason)
  return outcome.cutOff ? `${outcome.text}\n${line(language, "cutOff")}` : outcome.text
}

/** One section for each target, in input order, whether it answered or not. */
export const bundleAnswers = (language: Language, sections: ReadonlyArray<Section>): string =>
  sections
    .map(({ id, name, outcome }) => `${line(language, "heading", id, name)}\n${defuse(outcomeText(language, outcome))}`)
    .join("\n\n")
