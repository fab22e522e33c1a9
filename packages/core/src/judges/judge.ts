import type * as Result from "effect/Result"
import type { Questions } from "../decision/question.ts"
import type { Problem } from "../problems/problem.ts"

/** What a rule does. With nobody in `to`, it returns the verdict to the caller. */
export interface Action {
  readonly to: ReadonlyArray<string>
  readonly note: string | undefined
}

export interface Rule extends Action {
  /** As written. */
  readonly when: string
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
}
