// How a line of someone's file is shown on a terminal.
import { eastAsianWidth } from "get-east-asian-width"

/** How much of a long line is kept before, in and after the marked part. */
const KEPT = 80

/** Control characters and direction overrides would be obeyed by a terminal, not shown. */
export const printable = (text: string): string =>
  text.toWellFormed().replaceAll(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD")

/** The columns that `text` takes on a terminal. */
export function displayWidth(text: string): number {
  let width = 0
  for (const character of text) {
    if (!/[\p{Mn}\p{Me}\p{Cf}]/u.test(character)) width += eastAsianWidth(character.codePointAt(0)!)
  }
  return width
}

/** The part of `line` around a stretch of it, and the carets that stand under that stretch. */
export function excerpt(line: string, start: number, length: number): { source: string; caret: string } {
  const shown = (from: number, to: number): string => printable(line.slice(from, to)).replaceAll("\t", "  ")
  const end = start + Math.min(length, KEPT)
  const before = start > KEPT ? `…${shown(start - KEPT, start)}` : shown(0, start)
  const marked = shown(start, end)
  const after = `${shown(end, end + KEPT)}${line.length > end + KEPT ? "…" : ""}`
  return {
    source: before + marked + after,
    caret: " ".repeat(displayWidth(before)) + "^".repeat(Math.max(1, displayWidth(marked))),
  }
}
