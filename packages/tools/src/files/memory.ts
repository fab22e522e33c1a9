import { defuse } from "@village/core/delivery/envelope"
import { limits } from "@village/core/limits"
import { lineEndOf, withoutBom } from "@village/core/text/encoding"
import { entryAt } from "@village/sandbox/fence/disk"
import { admitMemory } from "@village/sandbox/fence/fence"
import { failure } from "./disk-work.ts"
import { readText } from "./text-file.ts"
import { appendText } from "./write.ts"

export async function remember(text: string, workspaceDir: string, servantId: string): Promise<string> {
  // As one list item on one line, a note can be neither a sender line nor a heading of the prompt.
  const note = defuse(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
  if (note === "") throw failure("The note is empty.")

  const file = admitMemory(workspaceDir, servantId)
  const memory = entryAt(file) ? withoutBom(await readText(file, "Memory.md")) : ""
  const lineEnd = lineEndOf(memory)
  const item = `- ${note}${lineEnd}`
  if (`\n${memory}`.includes(`\n${item}`)) return "You already remember that."
  if (Buffer.byteLength(memory + item) > limits.memoryBytes) {
    throw failure(`Your memory is full. Ask a person to shorten agents/${servantId}/Memory.md.`)
  }
  await appendText(file, "Memory.md", /[^\n]$/.test(memory) ? lineEnd + item : item)
  return "Remembered."
}
