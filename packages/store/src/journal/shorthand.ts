// Names of fields would be much of what steps and results store, so the commonest are stored as one character each.
// Those are control characters, which JSON always escapes, so plain JSON is valid shorthand too.
import { escape } from "effect/RegExp"

/** Part of the journal's format: a fragment's place is its code. */
const FRAGMENTS = [
  '{"delivery":{"step":"',
  '","message":{',
  '"parts":[{"type":"text","text":"',
  '"parts":[{"type":"runtime","text":"',
  '"},{"type":"runtime","text":"',
  '{"message":{"role":"assistant","text":"',
  '","calls":[',
  '","arguments":"',
  ']},"cutOff":false,"usage":{"inputTokens":',
  ',"cachedTokens":',
  ',"outputTokens":',
  '{"status":"answered","from":"',
  '","text":"',
  '{"decided":true,"answers":[{"question":"',
  ',"probabilities":[',
  '],"confidence":',
  ',"type":"choice","value":"',
  ',"outcome":"routed","to":["',
  '","verdict":"[Judgment: ',
  '","answers":"',
  '"},"place":',
  '","conversation":"',
  '","status":"answered","answer":"',
  '],"partial":false,"truncated":false,"usage":{"inputTokens":',
  ',"decisionTokens":',
  "$text:",
  '{"caller":"user","judge":"',
  '"],"decidedBy":"',
]

/** PostgreSQL cannot hold the first, and the others are JSON's white space. */
const UNUSABLE = "\0\t\n\r"
const CODES = Array.from({ length: 32 }, (_, code) => String.fromCharCode(code)).filter((it) => !UNUSABLE.includes(it))

function replacing(from: ReadonlyArray<string>, to: ReadonlyArray<string>): (text: string) => string {
  const replacements = new Map(from.map((found, index) => [found, to[index]]))
  const pattern = new RegExp(from.map(escape).join("|"), "g")
  return (text) => text.replace(pattern, (found) => replacements.get(found) ?? found)
}

export const shorten = replacing(FRAGMENTS, CODES)
export const expand = replacing(CODES, FRAGMENTS)
