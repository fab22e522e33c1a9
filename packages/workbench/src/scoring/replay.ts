// What another version of a judge would have done with the answers that past calls got.
import { isDeepStrictEqual } from "node:util"
import type { Answers, Questions } from "@village/core/decision/question"
import { evaluate, routeKey } from "@village/core/judges/evaluate"
import { type JudgeFile, questionsRead } from "@village/core/judges/judge"

export interface PastCall {
  readonly request: string
  /** As they were worded then. */
  readonly questions: Questions
  readonly answers: Answers
  /** Where it went. */
  readonly to: ReadonlyArray<string>
}

/** A route before and after the change. An empty one means that the verdict is returned to the caller. */
export interface Move {
  readonly old: ReadonlyArray<string>
  readonly new: ReadonlyArray<string>
  readonly changed: boolean
  /** The request of each call that makes this move, oldest first. */
  readonly requests: Array<string>
}

export interface ReplayReport {
  /** The calls that could be replayed. */
  readonly total: number
  readonly changed: number
  /** The calls that could not, because the rules read one of the `reworded` questions, which they were never asked. */
  readonly skipped: number
  readonly reworded: ReadonlyArray<string>
  /** Changes first, and then the commonest. */
  readonly moves: ReadonlyArray<Move>
}

/** Takes past calls one at a time, so that they need not all be in memory. */
export class Replay {
  readonly #file: JudgeFile
  readonly #moves = new Map<string, Move>()
  readonly #reworded = new Set<string>()
  readonly #positions = new Map<Questions, ReadonlyArray<number> | undefined>()
  #skipped = 0

  constructor(file: JudgeFile) {
    this.#file = file
  }

  add({ request, questions, answers, to }: PastCall): void {
    if (!this.#positions.has(questions)) this.#positions.set(questions, this.#positionsIn(questions))
    const positions = this.#positions.get(questions)
    if (!positions) {
      this.#skipped++
      return
    }
    const now = evaluate(
      this.#file,
      positions.map((position) => answers[position]!),
    ).to
    const [before, after] = [routeKey(to), routeKey(now)]
    const key = `${before} ${after}`
    if (!this.#moves.has(key)) this.#moves.set(key, { old: to, new: now, changed: before !== after, requests: [] })
    this.#moves.get(key)!.requests.push(request)
  }

  report(): ReplayReport {
    const moves = [...this.#moves.values()].toSorted(
      (a, b) => Number(b.changed) - Number(a.changed) || b.requests.length - a.requests.length,
    )
    const calls = (some: ReadonlyArray<Move>): number => some.reduce((sum, { requests }) => sum + requests.length, 0)
    const changed = calls(moves.filter((move) => move.changed))
    return { total: calls(moves), changed, skipped: this.#skipped, reworded: [...this.#reworded], moves }
  }

  /** Where each of today's questions stood among the past ones. One that no rule reads may be missing. */
  #positionsIn(past: Questions): ReadonlyArray<number> | undefined {
    const { questions } = this.#file
    const read = questionsRead(this.#file)
    const reworded = [...questions].filter(
      ([name, question]) => read.has(name) && !isDeepStrictEqual(question, past.get(name)),
    )
    for (const [name] of reworded) this.#reworded.add(name)
    return reworded.length > 0 ? undefined : [...questions.keys()].map((name) => [...past.keys()].indexOf(name))
  }
}
