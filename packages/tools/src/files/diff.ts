import type { ToolOutput } from "@village/core/chat/tool-result"
import type { DiffArgs, FileCall } from "./file-tools.ts"
import { offThread } from "./off-thread.ts"
import { page } from "./page.ts"
import { readText } from "./text-file.ts"

export async function run(args: DiffArgs, { fence, signal }: FileCall): Promise<string | ToolOutput> {
  const { old_path: oldName, new_path: newName } = args
  const oldFile = fence.admit("read", oldName)
  const newFile = fence.admit("read", newName)
  const before = await readText(oldFile, oldName)
  const after = await readText(newFile, newName)
  if (before === after) return "The files are the same."
  return page(await offThread("diff", { before, after, oldName, newName }, signal), args.offset)
}
