// Satisfiability over variables that each take one of a few cells. A set of cells is a bit mask.

export interface Within {
  readonly kind: "within"
  readonly variable: number
  readonly cells: bigint
}

/** An empty `and` is true, and an empty `or` is false. */
export type Formula = Within | { readonly kind: "and" | "or"; readonly parts: ReadonlyArray<Formula> }

/** The cells that each variable may still take. */
export type Box = ReadonlyArray<bigint>

export const negate = (formula: Formula): Formula =>
  formula.kind === "within"
    ? { ...formula, cells: ~formula.cells }
    : { kind: formula.kind === "and" ? "or" : "and", parts: formula.parts.map(negate) }

export class OutOfSteps extends Error {}

/** The problem is NP-hard, so a solver has a number of steps for all that it is asked, and then throws `OutOfSteps`. */
export class Solver {
  #steps: number

  constructor(steps: number) {
    this.#steps = steps
  }

  /** A part of `box` throughout which `formula` holds, if there is one. */
  solve(formula: Formula, box: Box): Box | undefined {
    const open = [{ formula, box }]
    for (let next = open.pop(); next; next = open.pop()) {
      const rest = this.reduce(next.formula, next.box)
      if (rest === true) return next.box
      if (rest === false) continue
      const demands = rest.kind === "and" ? rest.parts : [rest]
      const forced = demands.filter((part) => part.kind === "within")
      const guess = forced.length > 0 ? undefined : firstTest(demands.reduce(shorter))
      for (const tests of guess ? [[{ ...guess, cells: ~guess.cells }], [guess]] : [forced]) {
        const narrowed = [...next.box]
        for (const { variable, cells } of tests) narrowed[variable]! &= cells
        if (!narrowed.includes(0n)) open.push({ formula: rest, box: narrowed })
      }
    }
    return undefined
  }

  /** What is left of `formula` to decide within `box`. */
  reduce(formula: Formula, box: Box): Formula | boolean {
    if (--this.#steps < 0) throw new OutOfSteps()
    if (formula.kind === "within") {
      const possible = box[formula.variable]!
      const shared = possible & formula.cells
      return shared === possible || (shared !== 0n && formula)
    }
    const decisive = formula.kind === "or"
    const parts: Array<Formula> = []
    for (const part of formula.parts) {
      const rest = this.reduce(part, box)
      if (rest === decisive) return decisive
      if (typeof rest === "boolean") continue
      for (const each of rest.kind === formula.kind ? rest.parts : [rest]) parts.push(each)
    }
    return parts.length > 1 ? { kind: formula.kind, parts } : (parts[0] ?? !decisive)
  }
}

const breadth = (formula: Formula): number => (formula.kind === "within" ? 1 : formula.parts.length)
const shorter = (a: Formula, b: Formula): Formula => (breadth(b) <= breadth(a) ? b : a)
const firstTest = (formula: Formula): Within => (formula.kind === "within" ? formula : firstTest(formula.parts[0]!))
