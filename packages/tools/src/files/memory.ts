import { limits } from "@village/core/limits"
import { lineEndOf, withoutBom } from "@village/core/text/encoding"
import { entryAt } from "@village/sandbox/fence/disk"
import { admitMemory } from "@village/sandbox/fence/fence"
import { failure } from "./disk-work.ts"
import { readText } from "./text-file.ts"
import { appendText } from "./write.ts"

/** False if it was there already. */
export async function addToMemoryFile(note: string, workspaceDir: string, servantId: string): Promise<boolean> {
  const file = admitMemory(workspaceDir, servantId)
  const memory = entryAt(file) ? withoutBom(await readText(file, "Memory.md")) : ""
  const lineEnd = lineEndOf(memory)
  const item = `- ${note}${lineEnd}`
  if (`\n${memory}`.includes(`\n${item}`)) return false
  if (Buffer.byteLength(memory + item) > limits.memoryBytes) {
    throw failure(`Your memory is full. Ask a person to shorten agents/${servantId}/Memory.md.`)
  }
  await appendText(file, "Memory.md", /[^\n]$/.test(memory) ? lineEnd + item : item)
  return true
}
