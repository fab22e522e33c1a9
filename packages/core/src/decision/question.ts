export type Question =
  | { readonly type: "choice"; readonly ask: string; readonly options: ReadonlyMap<string, string> }
  | { readonly type: "score"; readonly ask: string; readonly levels: ReadonlyArray<string> }
  | { readonly type: "noul"; readonly ask: string; readonly trueIf: string; readonly falseIf: string }

/** By name, in file order. A map, because `constructor` is a valid name. */
export type Questions = ReadonlyMap<string, Question>

/** JSON for a value that holds questions, whose maps would otherwise be written as `{}`. */
export const stringifyQuestions = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) => (part instanceof Map ? [...part] : part))

/** A validated answer, as plain JSON. Its numbers are the decimals that people see, so rules compare them as they are. */
export type Answer = { readonly question: string } & (
  | {
      readonly type: "choice"
      readonly value: string
      readonly p: number
      readonly margin: number
      readonly confidence: number
      /** In the order of the question's options. */
      readonly probabilities: ReadonlyArray<number>
    }
  | {
      readonly type: "score"
      /** The most probable level, from 1. */
      readonly value: number
      readonly p: number
      readonly margin: number
      readonly mean: number
      /** Lowest level first. */
      readonly probabilities: ReadonlyArray<number>
    }
  | { readonly type: "noul"; readonly value: number }
)

/** One for every question, in the questions' order. */
export type Answers = ReadonlyArray<Answer>
