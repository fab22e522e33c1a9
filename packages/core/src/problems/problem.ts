import * as Data from "effect/Data"
import { excerpt, printable } from "./excerpt.ts"

/** A stretch of a file's text, in UTF-16 offsets. */
export interface Span {
  readonly start: number
  readonly end: number
}

/** Lines and columns count from 1; `source` is that whole line. */
export interface Place {
  readonly line: number
  readonly column: number
  readonly length: number
  readonly source: string
}

/** One mistake that a person can mend: what is wrong, where, and what to do. */
export interface Problem {
  readonly message: string
  /** Relative to the workspace. A mistake in a flag or a variable has none. */
  readonly path?: string
  readonly place?: Place
  readonly fix?: string
}

const IS_INVALID = Symbol.for("village/Invalid")

/** Bad usage or a bad workspace. Nothing was changed. */
export class Invalid extends Data.TaggedError("Invalid")<{ readonly problems: ReadonlyArray<Problem> }> {
  // `village` and `village/effect` are bundled apart, each with a copy of this class. An error of either is an instance of both.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && IS_INVALID in value
  }

  get [IS_INVALID](): true {
    return true
  }

  override get message(): string {
    return this.problems.map(formatProblem).join("\n")
  }
}

export const invalid = (message: string, fix?: string): Invalid => new Invalid({ problems: [{ message, fix }] })

/** Finds the lines of `text` once, so that placing many problems in it stays linear. */
export function placesIn(text: string): (span: Span) => Place {
  const starts = [0]
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1)
  return ({ start, end }) => {
    let [low, high] = [0, starts.length]
    while (high - low > 1) {
      const middle = (low + high) >>> 1
      if (starts[middle]! <= start) low = middle
      else high = middle
    }
    const from = starts[low]!
    const lineEnd = (starts[high] ?? text.length + 1) - 1
    const to = text[lineEnd - 1] === "\r" ? lineEnd - 1 : lineEnd
    const length = Math.max(1, Math.min(end, to) - start)
    return { line: low + 1, column: start - from + 1, length, source: text.slice(from, to) }
  }
}

export const placeOf = (text: string, span: Span): Place => placesIn(text)(span)

/** Something that a person typed, fit to stand in a message however long it is. */
export const quoted = (typed: string): string => `\`${typed.length > 80 ? `${typed.slice(0, 80)}…` : typed}\``

export function formatProblem({ message, path, place, fix }: Problem): string {
  if (!place) return printable(`${path ? `${path}: ` : ""}${message}${fix ? `\n  ${fix}` : ""}`)
  const { line, column } = place
  const { source, caret } = excerpt(place.source, column - 1, place.length)
  const gutter = " ".repeat(`${line}`.length)
  return printable(
    `${path}:${line}:${column}: ${message}\n  ${line} | ${source}\n  ${gutter} | ${caret}${fix ? ` ${fix}` : ""}`,
  )
}
