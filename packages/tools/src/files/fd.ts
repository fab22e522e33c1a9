import type { ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import path from "node:path"
import type { FileCall, SearchArgs } from "./file-tools.ts"
import { offThread } from "./off-thread.ts"
import { page } from "./page.ts"
import { firstReadable, nothingFound, search } from "./search.ts"

export async function run(args: SearchArgs, call: FileCall): Promise<string | ToolOutput> {
  const { target, files } = await search(["--files"], args, call)
  const paths = [...foldersOf(files, target), ...files].sort()
  const matched = await offThread("matchNames", { pattern: args.pattern, paths, under: target }, call.signal)
  const shown = page(firstReadable(matched, (args.offset ?? 0) + limits.toolResultLines + 1, call), args.offset)
  return shown.text ? shown : nothingFound(args)
}

/** ripgrep lists only files. These are the folders between them and `top`. */
function foldersOf(files: ReadonlyArray<string>, top: string): ReadonlySet<string> {
  const folders = new Set<string>()
  for (const file of files) {
    for (let up = path.dirname(file); up !== "." && up.length > top.length; up = path.dirname(up)) folders.add(`${up}/`)
  }
  return folders
}
