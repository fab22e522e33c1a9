// The lines at the foot of a terminal that are drawn again as work goes on. Other output scrolls above them.

const screen = process.stderr

/** Progress is for a person who is watching. */
export const isWatched = screen.isTTY && process.env.TERM !== "dumb"

const parts = new Map<string, ReadonlyArray<string>>()
let lines: ReadonlyArray<string> = []
let drawn = 0
let held = false
/** An answer is being written, and the cursor is in the middle of one of its lines. */
let midLine = false

/** Replaces one part of the live lines, which are rendered already. None removes them. */
export function setLive(next: ReadonlyArray<string>, part = "work"): void {
  if (!isWatched) return
  lines = [...parts.set(part, next).values()].flat().slice(0, Math.max(1, (screen.rows || 24) - 2))
  screen.write(erase() + draw())
}

/** Takes the live lines away while a question has the terminal, until the function returned is called. */
export function holdLive(): () => void {
  held = true
  screen.write(erase())
  return () => (held = false)
}

export function aboveLive(stream: NodeJS.WriteStream, text: string): void {
  if (!isWatched || !stream.isTTY || !text) return void stream.write(text)
  screen.write(erase() + (midLine && stream === screen ? "\n" : ""))
  stream.write(text)
  midLine = !text.endsWith("\n")
  screen.write(draw())
}

function erase(): string {
  const codes = drawn ? `\x1b[${drawn}F\x1b[J` : ""
  drawn = 0
  return codes
}

function draw(): string {
  if (held || midLine || !lines.length) return ""
  drawn = lines.length
  // With wrapping off, each line takes one row, however narrow the terminal.
  return `\x1b[?7l${lines.map((line) => `${line.replaceAll("\n", " ")}\n`).join("")}\x1b[?7h`
}
