// All the answers that a judge could get, cut into the few cells that its rules can tell apart.
import { sumTolerance } from "@village/core/decision/answers"
import type { Question } from "@village/core/decision/question"
import {
  compares,
  comparisonsOf,
  type Condition,
  type Field,
  type Literal,
} from "@village/core/judges/condition/condition"
import type { JudgeFile } from "@village/core/judges/judge"
import type { Box, Region, Within } from "./solver.ts"

export interface Space {
  readonly everything: Box
  /** One for each rule. */
  readonly conditions: ReadonlyArray<Region>
  /** Where no valid answer lies, such as a margin above its probability. */
  readonly impossible: ReadonlyArray<Region>
}

/** A key, a level, a threshold, or the numbers strictly between two thresholds. */
interface Cell {
  readonly sample: Literal
  readonly least: number
  readonly most: number
}

const FIELDS: ReadonlyArray<Field> = ["value", "p", "margin", "mean"]
const variableOf = (question: number, field: Field): number => question * FIELDS.length + FIELDS.indexOf(field)

export function spaceOf(file: JudgeFile): Space {
  const questions = [...file.questions.values()]
  const comparisons = file.rules.flatMap(({ condition }) => comparisonsOf(condition))
  const read = Map.groupBy(comparisons, ({ question, field }) => variableOf(question, field))
  const cells = questions.flatMap((question, index) =>
    FIELDS.map((field) =>
      cellsOf(question, field, read.get(variableOf(index, field))?.flatMap((c) => c.literals) ?? []),
    ),
  )

  function within(variable: number, test: (cell: Cell) => boolean): Within {
    const bits = cells[variable]!.map((cell) => (test(cell) ? "1" : "0"))
    return { kind: "within", variable, cells: BigInt(`0b${bits.toReversed().join("")}`) }
  }

  function translate(condition: Condition, wanted: boolean): Region {
    if (condition.kind === "not") return translate(condition.part, !wanted)
    if (condition.kind === "compare") {
      const variable = variableOf(condition.question, condition.field)
      return within(variable, ({ sample }) => compares(condition, sample) === wanted)
    }
    const kind = (condition.kind === "and") === wanted ? "and" : "or"
    return { kind, parts: condition.parts.map((part) => translate(part, wanted)) }
  }

  function impossibleFor(question: Question, index: number): Array<Region> {
    if (question.type === "noul") return []
    const outcomes = question.type === "choice" ? question.options.size : question.levels.length
    const [p, margin] = [variableOf(index, "p"), variableOf(index, "margin")]
    return cells[p]!.flatMap((top) => {
      const margins = within(margin, (gap) => !canCoincide(top, gap, outcomes))
      return margins.cells === 0n ? [] : { kind: "and", parts: [within(p, (cell) => cell === top), margins] }
    })
  }

  return {
    everything: cells.map((_, variable) => within(variable, () => true).cells),
    conditions: file.rules.map(({ condition }) => translate(condition, true)),
    impossible: questions.flatMap(impossibleFor),
  }
}

function cellsOf(question: Question, field: Field, literals: ReadonlyArray<Literal>): Array<Cell> {
  const point = (sample: Literal): Cell => ({ sample, least: Number(sample), most: Number(sample) })
  if (field === "value" && question.type === "choice") return [...question.options.keys()].map(point)
  if (field === "value" && question.type === "score") return question.levels.map((_, level) => point(level + 1))
  const ends = field === "mean" && question.type === "score" ? [1, question.levels.length] : [0, 1]
  const cuts = [...new Set([...ends, ...literals.map(Number)])].toSorted((a, b) => a - b)
  return cuts.flatMap((cut, i) => {
    const next = cuts[i + 1]
    if (next === undefined) return [point(cut)]
    const inset = (next - cut) / 1e6
    return [point(cut), { sample: (cut + next) / 2, least: cut + inset, most: next - inset }]
  })
}

/** Whether a valid answer can have its greatest probability in `top` and its margin in `gap`. */
function canCoincide(top: Cell, gap: Cell, outcomes: number): boolean {
  // Probabilities need only add up roughly, and are then rounded.
  const [slack, rounding] = [sumTolerance(outcomes), 0.01]
  const enoughToAddUp = (1 - slack + (outcomes - 1) * gap.least) / outcomes - rounding
  const roomForTheSecond = (1 + slack + gap.most) / 2 + rounding
  return Math.max(top.least, gap.least, enoughToAddUp) <= Math.min(top.most, roomForTheSecond)
}
