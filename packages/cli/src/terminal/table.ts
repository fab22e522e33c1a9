import { displayWidth } from "@village/core/problems/excerpt"
import { harmless, type Piece, print, styled } from "./output.ts"

/** A column of numbers is aligned to the right. */
export type Cell = Piece | number

/** Prints rows in columns, which stay straight in Japanese too. An empty `head` prints no heading. */
export function printTable(head: ReadonlyArray<string>, body: ReadonlyArray<ReadonlyArray<Cell>>): void {
  const rows = head.length ? [head.map((title) => styled("bold", title)), ...body] : body
  const widths: Array<number> = []
  for (const row of rows) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, displayWidth(textOf(cell)))))

  for (const row of rows) {
    const cells = row.slice(0, row.findLastIndex((cell) => textOf(cell) !== "") + 1)
    print(
      ...cells.flatMap((cell, i) => {
        const text = textOf(cell)
        const piece = typeof cell === "object" ? { ...cell, text } : text
        const padding = " ".repeat((widths[i] ?? 0) - displayWidth(text))
        const gap = i ? "  " : ""
        if (typeof body[0]?.[i] === "number") return [gap, padding, piece]
        return i === cells.length - 1 ? [gap, piece] : [gap, piece, padding]
      }),
    )
  }
}

const textOf = (cell: Cell): string =>
  typeof cell === "number"
    ? cell.toLocaleString("en-US")
    : harmless((typeof cell === "string" ? cell : cell.text).replaceAll(/[\r\n\t]+/g, " "))
