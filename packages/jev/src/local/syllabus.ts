import { outcomesOf } from "@village/core/decision/answers"
import type { Example } from "@village/core/decision/decision-model"
import type { Question } from "@village/core/decision/question"

/** The texts that teach one question: for each of its outcomes, the description and the cases. */
export type Syllabus = ReadonlyArray<{ readonly description: string; readonly cases: ReadonlyArray<string> }>

export function syllabusOf(name: string, question: Question, examples: ReadonlyArray<Example>): Syllabus {
  const byKey = Map.groupBy(examples, ({ answers }) => {
    const label = answers.get(name)
    // People count levels from 1, and their keys count from 0.
    return typeof label === "number" ? `${label - 1}` : label?.toString()
  })
  return outcomesOf(question).map(({ key, description }) => ({
    description: question.type === "choice" ? `${key.replaceAll("_", " ")}: ${description}` : description,
    cases: [...new Set(byKey.get(key)?.map(({ message }) => message))],
  }))
}
