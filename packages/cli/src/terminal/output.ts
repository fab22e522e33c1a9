// Results go to standard output, and all else to standard error. Control sequences never reach a terminal.
import { styleText } from "node:util"
import { printable } from "@village/core/problems/excerpt"
import * as Effect from "effect/Effect"
import { aboveLive } from "./live.ts"

/** Disarms control sequences. Text meant for a person needs this even in a pipe, which may end on a terminal. */
export const harmless = (text: string): string => printable(text.replaceAll("\r\n", "\n"))

/** A stretch of text in a colour or weight, which shows only on a terminal. */
export interface Styled {
  readonly text: string
  readonly style: Parameters<typeof styleText>[0]
}

export type Piece = string | Styled

export const styled = (style: Styled["style"], text: string): Styled => ({ style, text })

/** Pieces as they are written to `stream`. What goes to a pipe or a file is left exactly as it is. */
export const render = (stream: NodeJS.WriteStream, pieces: ReadonlyArray<Piece>): string =>
  pieces
    .map((piece) => {
      const text = typeof piece === "string" ? piece : piece.text
      if (!stream.isTTY) return text
      return typeof piece === "string" ? harmless(text) : styleText(piece.style, harmless(text), { stream })
    })
    .join("")

/** Writes to standard output, with no newline of its own. */
export const write = (...pieces: ReadonlyArray<Piece>): void =>
  aboveLive(process.stdout, render(process.stdout, pieces))

/** One line of the result. */
export const print = (...pieces: ReadonlyArray<Piece>): void => write(...pieces, "\n")

/** Indented for a person, and on one line for a program. */
export const printJson = (value: unknown): void => print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0))

/** One line for the person, on standard error. */
export const note = (...pieces: ReadonlyArray<Piece>): void =>
  aboveLive(process.stderr, render(process.stderr, [...pieces, "\n"]))

export const warn = (message: string): void => note(styled("yellow", "warning: "), message)

/** Waits until a slow reader has taken what was printed, so that a long output does not pile up in memory. */
export const drained: Effect.Effect<void> = Effect.callback((resume) => {
  // Goes through the event loop, so that a signal or a closed pipe is noticed.
  process.stdout.write("", () => setImmediate(() => resume(Effect.void)))
})
