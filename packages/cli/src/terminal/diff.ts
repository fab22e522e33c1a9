import { type Piece, styled } from "./output.ts"

/** A diff's lines in their colours. A carriage return is spelt out, since it may be all that has changed. */
export function diffLines(lines: ReadonlyArray<string>): Array<Piece> {
  let isInHunk = false
  return lines.map((line) => {
    const text = line.replaceAll("\r", "^M")
    isInHunk = line.startsWith("@@") || (isInHunk && !line.startsWith("diff "))
    if (!isInHunk) return styled("bold", text)
    if (line.startsWith("@@")) return styled("cyan", text)
    if (line.startsWith("+")) return styled("green", text)
    return line.startsWith("-") ? styled("red", text) : text
  })
}
