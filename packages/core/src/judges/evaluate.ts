import type { Answer, Answers } from "../decision/question.ts"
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

/** `kind:research/0.82/0.31,risky:0.12,size:3/0.60` */
export const answersForLog = (answers: Answers): string =>
  answers.map((answer) => `${answer.question}:${figures(answer)}`).join(",")

function figures(answer: Answer): string {
  if (answer.type === "noul") return answer.value.toFixed(2)
  const chosen = `${answer.value}/${answer.p.toFixed(2)}`
  return answer.type === "choice" ? `${chosen}/${answer.margin.toFixed(2)}` : chosen
}

/** The same for two lists of the same servants in any order. An empty one means that the verdict is returned. */
export const routeKey = (to: ReadonlyArray<string>): string => (to.length === 1 ? to[0]! : to.toSorted().join())
