import { formatProblem, placeOf } from "@village/core/problems/problem"
import type { Key } from "./key.ts"

/** A parsed JSON, TOML or YAML text. */
export interface DataDocument {
  readonly data: unknown
  /** The data as it is written, where that differs: a YAML alias is then only its name. */
  readonly written?: unknown
  /** The text with `value` at `key`, or without the key if it is undefined. `wanted` is the whole outcome, as data. */
  readonly edit: (key: Key, value: unknown, wanted: unknown) => string
}

/** Throws if the text is not well formed. */
export type Format = (text: string, path: string) => DataDocument

export function syntaxError(message: string, path: string, text: string, at: number): Error {
  const place = placeOf(text, { start: at, end: at })
  // A minified file is all one line, too long to quote.
  if (place.source.length > 200) return new Error(`${path}:${place.line}:${place.column}: ${message}`)
  return new Error(formatProblem({ message, path, place }))
}
