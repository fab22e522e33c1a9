import * as Data from "effect/Data"

/** A stretch of a file's text, in UTF-16 offsets. */
export interface Span {
  readonly start: number
  readonly end: number
}

/** One mistake that a person can mend: what is wrong, where, and what to do. */
export interface Problem {
  readonly message: string
  /** Relative to the workspace. A mistake in a flag or a variable has none. */
  readonly path?: string
  /** Lines and columns count from 1; `source` is that whole line. */
  readonly place?: { readonly line: number; readonly column: number; readonly length: number; readonly source: string }
  readonly fix?: string
}

/** Bad usage or a bad workspace. Nothing was changed. */
export class Invalid extends Data.TaggedError("Invalid")<{ readonly problems: ReadonlyArray<Problem> }> {
  override get message(): string {
    return this.problems.map(formatProblem).join("\n")
  }
}

export const invalid = (message: string, fix?: string): Invalid => new Invalid({ problems: [{ message, fix }] })

export function placeOf(text: string, { start, end }: Span): NonNullable<Problem["place"]> {
  const before = text.slice(0, start).split("\n")
  const head = before.at(-1) ?? ""
  const rest = /^[^\r\n]*/.exec(text.slice(start))?.[0] ?? ""
  const length = Math.max(1, Math.min(end - start, rest.length))
  return { line: before.length, column: head.length + 1, length, source: head + rest }
}

export function formatProblem({ message, path, place, fix }: Problem): string {
  if (!place) return `${path ? `${path}: ` : ""}${message}${fix ? `\n  ${fix}` : ""}`
  const { line, column, length, source } = place
  const caret = `${" ".repeat(column - 1)}${"^".repeat(length)}${fix ? ` ${fix}` : ""}`
  return `${path}:${line}:${column}: ${message}\n  ${line} | ${source}\n  ${" ".repeat(`${line}`.length)} | ${caret}`
}
