import type * as Result from "effect/Result"
import type { Questions } from "../decision/question.ts"
import type { Problem } from "../problems/problem.ts"
import { comparisonsOf, type Condition } from "./condition/condition.ts"

/** What a rule does. With nobody in `to`, it returns the verdict to the caller. */
export interface Action {
  readonly to: ReadonlyArray<string>
  readonly note: string | undefined
}

export interface Rule extends Action {
  /** As written. */
  readonly when: string
  readonly condition: Condition
}

/** A valid judge.toml. */
export interface JudgeFile {
  readonly questions: Questions
  readonly rules: ReadonlyArray<Rule>
  readonly otherwise: Action
}

export interface Judge {
  readonly id: string
  readonly name: string
  readonly enabled: boolean
  /** Undefined when there is no judge.toml. */
  readonly file: Result.Result<JudgeFile, ReadonlyArray<Problem>> | undefined
  /** What keeps a decision model that learns from answering its questions. */
  readonly untaught?: ReadonlyArray<Problem>
}

/** From the workspace. */
export const judgePath = (id: string): string => `judges/${id}/judge.toml`

/** The names of the questions that some rule reads. */
export function questionsRead({ questions, rules }: JudgeFile): ReadonlySet<string> {
  const names = [...questions.keys()]
  return new Set(rules.flatMap(({ condition }) => comparisonsOf(condition).map(({ question }) => names[question]!)))
}
