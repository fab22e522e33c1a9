import type { Answers } from "../decision/question.ts"
import { holds } from "./condition/condition.ts"
import type { Action, JudgeFile } from "./judge.ts"

export interface Ruling extends Action {
  /** From 1. */
  readonly rule: number | "otherwise"
}

/** What the first rule that matches says to do. */
export function evaluate({ rules, otherwise }: JudgeFile, answers: Answers): Ruling {
  const index = rules.findIndex(({ condition }) => holds(condition, answers))
  const { to, note } = rules[index] ?? otherwise
  return { rule: index < 0 ? "otherwise" : index + 1, to, note }
}

export const outcomeOf = (to: Action["to"]): "returned" | "routed" | "fanned" =>
  to.length === 0 ? "returned" : to.length === 1 ? "routed" : "fanned"
