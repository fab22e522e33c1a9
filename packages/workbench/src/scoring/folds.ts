// A model that learns must never be scored on a message that it learnt from.
import type { Example } from "@village/core/decision/decision-model"
import type { Case } from "@village/core/judges/case"

const FOLDS = 5

export interface Fold {
  readonly cases: ReadonlyArray<Case>
  /** What the model may learn from before it answers them. */
  readonly examples: ReadonlyArray<Example>
}

/** Copies of a message that differ only in case or spacing are one message. */
const messageKey = (message: string): string => message.normalize("NFKC").toLowerCase().trim().replaceAll(/\s+/g, " ")

/** Cases that are among the examples are cross-validated. The others get all the examples, as a real message would. */
export function foldsOf(cases: ReadonlyArray<Case>, examples: ReadonlyArray<Example>): ReadonlyArray<Fold> {
  // Dealt out label by label, so that each fold has its share of every label.
  const byLabels = Map.groupBy(examples, ({ answers }) => [...answers].map(String).toSorted().join())
  const messages = new Set([...byLabels.values()].flat().map(({ message }) => messageKey(message)))
  const dealt = new Map([...messages].map((key, index) => [key, index % FOLDS]))
  const foldOf = ({ message }: Example): number | undefined => dealt.get(messageKey(message))
  return [...Map.groupBy(cases, foldOf)].map(([fold, held]) => ({
    cases: held,
    examples: fold === undefined ? examples : examples.filter((example) => foldOf(example) !== fold),
  }))
}
