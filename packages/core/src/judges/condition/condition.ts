// A rule's `when`, parsed and checked against the questions, and what it means.
import type { Answer, Answers } from "../../decision/question.ts"
import type { Span } from "../../problems/problem.ts"

export type Field = "value" | "p" | "margin" | "mean"
export type Operator = "==" | "!=" | ">=" | "<=" | ">" | "<"
export type Literal = string | number

export interface Comparison {
  readonly kind: "compare"
  /** The question's position in the file, which is also its answer's. */
  readonly question: number
  readonly field: Field
  readonly operator: Operator | "in"
  /** Exactly one, except after `in`. */
  readonly literals: ReadonlyArray<Literal>
  /** Within the rule's `when`. */
  readonly span: Span
}

export type Condition =
  | Comparison
  | { readonly kind: "not"; readonly part: Condition }
  | { readonly kind: "and" | "or"; readonly parts: ReadonlyArray<Condition> }

/** A checked condition reads only the fields that its question's answer has. */
export const valueOf = (answer: Answer, field: Field): Literal => (answer as Record<Field, Literal>)[field]

export function compares({ operator, literals }: Comparison, value: Literal): boolean {
  const literal = literals[0]!
  switch (operator) {
    case "in":
      return literals.includes(value)
    case "==":
      return value === literal
    case "!=":
      return value !== literal
    case ">=":
      return value >= literal
    case "<=":
      return value <= literal
    case ">":
      return value > literal
    case "<":
      return value < literal
  }
}

export function holds(condition: Condition, answers: Answers): boolean {
  switch (condition.kind) {
    case "compare":
      return compares(condition, valueOf(answers[condition.question]!, condition.field))
    case "not":
      return !holds(condition.part, answers)
    case "and":
      return condition.parts.every((part) => holds(part, answers))
    case "or":
      return condition.parts.some((part) => holds(part, answers))
  }
}

/** From left to right. */
export function comparisonsOf(condition: Condition): ReadonlyArray<Comparison> {
  if (condition.kind === "compare") return [condition]
  return condition.kind === "not" ? comparisonsOf(condition.part) : condition.parts.flatMap(comparisonsOf)
}
