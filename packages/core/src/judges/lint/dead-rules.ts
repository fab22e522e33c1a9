import { limits } from "../../limits.ts"
import { comparisonsOf } from "../condition/condition.ts"
import type { JudgeFile } from "../judge.ts"
import { type Formula, negate, OutOfSteps, Solver } from "./solver.ts"
import { spaceOf } from "./space.ts"

export interface DeadRule {
  /** From 1. */
  readonly rule: number
  /** Earlier rules that between them take all its answers, with none to spare. Empty if no answer meets it at all. */
  readonly coveredBy: ReadonlyArray<number>
}

export interface Analysis {
  readonly dead: ReadonlyArray<DeadRule>
  /** How many rules, from the top, were decided within the limits. */
  readonly analysed: number
}

/** Proves which rules can never be the first to match. */
export function findDeadRules(file: JudgeFile): Analysis {
  const size = file.rules.reduce((sum, { condition }) => sum + comparisonsOf(condition).length, 0)
  if (size > limits.analysedComparisons) return { dead: [], analysed: 0 }
  const { everything, conditions, impossible } = spaceOf(file)
  const solver = new Solver(limits.analysisSteps)

  /** Some of `covers` that leave nothing of `formula`. Most are beside the point, so each joins only once it is needed. */
  function coverOf(formula: Formula, covers: ReadonlyArray<Formula>): Array<Formula> | undefined {
    const used: Array<Formula> = []
    for (;;) {
      const box = solver.solve({ kind: "and", parts: [formula, ...used.map(negate)] }, everything)
      if (!box) return used
      const lowestCorner = box.map((cells) => cells & -cells)
      const next = covers.find((cover) => solver.reduce(cover, lowestCorner))
      if (!next) return undefined
      used.push(next)
    }
  }

  function coveredBy(condition: Formula, earlier: ReadonlyArray<Formula>): ReadonlyArray<number> | undefined {
    const coveredWith = (rules: ReadonlyArray<Formula>): Array<Formula> | undefined =>
      coverOf(condition, [...impossible, ...rules])
    const cover = coveredWith(earlier)
    if (!cover) return undefined
    let needed = earlier.filter((rule) => cover.includes(rule))
    for (const rule of needed.toReversed()) {
      const without = needed.filter((other) => other !== rule)
      if (coveredWith(without)) needed = without
    }
    return needed.map((rule) => earlier.indexOf(rule) + 1)
  }

  const dead: Array<DeadRule> = []
  for (const [index, condition] of conditions.entries()) {
    try {
      const rules = coveredBy(condition, conditions.slice(0, index))
      if (rules) dead.push({ rule: index + 1, coveredBy: rules })
    } catch (error) {
      if (error instanceof OutOfSteps) return { dead, analysed: index }
      throw error
    }
  }
  return { dead, analysed: conditions.length }
}
