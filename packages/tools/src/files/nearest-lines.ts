import { clip } from "@village/core/chat/tool-result"

const CANDIDATES = 50
const SHOWN_CHARS = 4000

/** Each three characters in a row. Spacing is left out, since that is what models most often get wrong. */
function trigramsOf(text: string): Set<string> {
  const dense = text.replaceAll(/\s+/g, "")
  return new Set(Array.from({ length: dense.length - 2 }, (_, at) => dense.slice(at, at + 3)))
}

/** The lines of `text` that are most like `wanted`, with one more on each side, for a model to copy from. */
export function nearestLines(text: string, wanted: string): string | undefined {
  const lines = text.split("\n")
  const count = Math.min(wanted.trim().split("\n").length, lines.length)
  const trigrams = trigramsOf(wanted)
  const likeness = (part: string) => trigramsOf(part).intersection(trigrams).size

  // Adding up lines' own scores is quick, but favours a run of repeated lines. So the best runs are scored again whole.
  const totals = [0]
  for (const line of lines) totals.push(totals.at(-1)! + likeness(line))
  const roughly = (start: number) => totals[start + count]! - totals[start]!
  const [best] = Array.from({ length: lines.length - count + 1 }, (_, start) => start)
    .sort((a, b) => roughly(b) - roughly(a))
    .slice(0, CANDIDATES)
    .map((start) => ({ start, part: lines.slice(start, start + count).join("\n") }))
    .map(({ start, part }) => ({ start, score: likeness(part), size: part.length }))
    .sort((a, b) => b.score - a.score || a.size - b.size)
  if (!best?.score) return undefined

  const first = Math.max(0, best.start - 1)
  const shown = lines.slice(first, best.start + count + 1).map((line) => clip(line, SHOWN_CHARS / 4))
  return `The nearest text is at line ${best.start + 1}. From line ${first + 1}, the file has:\n${clip(shown.join("\n"), SHOWN_CHARS)}`
}
