import { clip, readOn, thereIsMore, type ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"

/** As many lines from `offset` on as fit one result. If there are more, a last line says how to get them. */
export function page(lines: ReadonlyArray<string>, offset = 0, advise = readOn): ToolOutput {
  if (offset > 0 && offset >= lines.length) return { text: `Nothing is left at offset ${offset}.` }
  const shown: Array<string> = []
  let room = limits.toolResultChars
  for (const line of lines.slice(offset, offset + limits.toolResultLines)) {
    const fitted = shown.length === 0 ? clip(line, room) : line
    if (shown.length > 0 && fitted.length > room) break
    shown.push(fitted)
    room -= fitted.length + 1
  }
  const next = offset + shown.length
  if (next < lines.length) return { text: [...shown, thereIsMore(advise(next))].join("\n"), partial: true }
  return { text: shown.join("\n"), partial: shown[0] !== lines[offset] }
}
