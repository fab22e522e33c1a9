// What the local decision model needs from a judge's cases before it can answer.
import type { Example } from "../decision/decision-model.ts"
import type { Questions } from "../decision/question.ts"

export interface Untaught {
  readonly question: string
  readonly message: string
  readonly fix: string
}

/**
 * A choice can be answered from its descriptions. A noul or a score cannot, since embeddings are blind to negation and
 * degree, and cases that all have one label would teach the model to give that answer to everything.
 */
export const untaughtQuestions = (questions: Questions, examples: ReadonlyArray<Example>): Array<Untaught> =>
  [...questions].flatMap(([question, { type }]) => {
    if (type === "choice") return []
    const [label, another] = new Set(examples.flatMap(({ answers }) => answers.get(question) ?? []))
    if (another !== undefined) return []
    const found = label === undefined ? "none labels it" : `all that label it say ${label}`
    const [one, other] = type === "noul" ? [true, false] : [1, 2]
    return {
      question,
      message: `the local decision model answers \`${question}\` only from cases, and ${found}`,
      fix: `give cases.jsonl cases with different answers, such as "answers": { "${question}": ${one} } and ${other}`,
    }
  })
