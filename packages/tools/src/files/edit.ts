import type { ToolOutput } from "@village/core/chat/tool-result"
import { withBomOf } from "@village/core/text/bom"
import type { FileCall } from "./file-tools.ts"
import { page } from "./page.ts"
import { versionOf } from "./seen-files.ts"
import { readText, withoutBom } from "./text-file.ts"
import { writeText } from "./write.ts"

interface Edit {
  readonly after: string
  readonly diff: ReadonlyArray<string>
  readonly summary: string
}

/** Shows the diff of a change to a file's text, and with `apply` writes it. The change never sees a BOM. */
export async function editFile(
  { path, apply }: { readonly path: string; readonly apply?: boolean },
  { fence, seen, signal }: FileCall,
  change: (text: string) => Promise<Edit>,
): Promise<string | ToolOutput> {
  if (apply) fence.admit("write", path)
  const file = fence.admit("read", path)
  const version = versionOf(file)
  const saved = await readText(file, path)
  const text = withoutBom(saved)
  const { after, diff, summary } = await change(text)
  if (diff.length === 0) return `${summary}: ${path} is unchanged.`

  const { text: shown, partial } = page(diff, 0, () => `The whole diff has ${diff.length} lines.`)
  if (!apply) return { text: `${summary}. Nothing is written until you pass apply: true.\n${shown}`, partial }
  signal.throwIfAborted()
  await seen.whileWriting(file, () => writeText(file, path, withBomOf(saved, after), version))
  return { text: `${summary}. Written to ${path}.\n${shown}`, partial }
}
