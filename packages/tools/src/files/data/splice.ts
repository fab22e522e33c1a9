// Edits that touch only the text of one entry. JSON's objects and arrays and YAML's `{}` and `[]` are laid out alike.
import type { Span } from "@village/core/problems/problem"
import { lineEndOf, withLineEnds } from "@village/core/text/encoding"

/** A collection from its opening bracket to its closing one, and each entry from its key to the end of its value. */
export interface Bracketed extends Span {
  readonly entries: ReadonlyArray<Span>
}

export const splice = (text: string, { start, end }: Span, inserted = ""): string =>
  text.slice(0, start) + withLineEnds(inserted, lineEndOf(text)) + text.slice(end)

export const insert = (text: string, at: number, inserted: string): string =>
  splice(text, { start: at, end: at }, inserted)

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1)

export const lineEnd = (text: string, at: number): number => at + text.slice(at).search(/\r?\n|$/)

export const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))![0]

export const beginsLine = (text: string, at: number): boolean => text.slice(lineStart(text, at), at).trim() === ""

/** Indents all lines but the first, which goes on from whatever is before it. */
export const indentRest = (lines: string, indent: string): string => lines.replace(/\n(?=.)/g, `\n${indent}`)

/** Removes the lines that a span is on, with a comment at the end of the last. */
export function removeLines(text: string, { start, end }: Span): string {
  const next = text.indexOf("\n", end)
  if (next >= 0) return splice(text, { start: lineStart(text, start), end: next + 1 })
  return text.slice(0, lineStart(text, start)).replace(/\r?\n$/, "")
}

const COMMENT = String.raw`(?:\/\/|#)[^\n]*|\/\*[^]*?\*\/`
const UP_TO_COMMA = new RegExp(String.raw`^(?:\s|${COMMENT})*`)
const ONLY_A_COMMENT = new RegExp(String.raw`^\s*(?:${COMMENT})?\s*$`)

function commaAfter(text: string, { end }: Span): Span | undefined {
  const start = end + UP_TO_COMMA.exec(text.slice(end))![0].length
  return text[start] === "," ? { start, end: start + 1 } : undefined
}

const endsLine = (text: string, at: number): boolean => ONLY_A_COMMENT.test(text.slice(at, lineEnd(text, at)))

/** Adds an entry at the end: on a line of its own if the last one has that, or else beside it. */
export function addEntry(text: string, collection: Bracketed, write: (ownLine: boolean) => string): string {
  const last = collection.entries.at(-1)
  if (!last) return insert(text, collection.start + 1, write(false))
  if (!beginsLine(text, last.start)) return insert(text, last.end, `, ${write(false)}`)

  const indent = indentAt(text, last.start)
  const comma = commaAfter(text, last)
  const { end } = comma ?? last
  // A comment at the end of the last entry's line stays with that entry.
  const at = endsLine(text, end) ? lineEnd(text, end) : end
  const added = insert(text, at, `\n${indent}${indentRest(write(true), indent)}${comma ? "," : ""}`)
  return comma ? added : insert(added, last.end, ",")
}

export function removeEntry(text: string, { entries }: Bracketed, index: number): string {
  const entry = entries[index]!
  const previous = entries[index - 1]
  const ownComma = commaAfter(text, entry)
  const spareComma = ownComma ? undefined : previous && commaAfter(text, previous)

  // From the back to the front, so that each offset still holds.
  let edited = ownComma ? splice(text, ownComma) : text
  if (beginsLine(edited, entry.start) && endsLine(edited, entry.end)) edited = removeLines(edited, entry)
  else if (spareComma) edited = edited.slice(0, entry.start).replace(/[ \t]+$/, "") + edited.slice(entry.end)
  else edited = edited.slice(0, entry.start) + edited.slice(entry.end).replace(/^[ \t]+/, "")
  return spareComma ? splice(edited, spareComma) : edited
}
