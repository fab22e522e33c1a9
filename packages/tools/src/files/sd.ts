import type { ToolOutput } from "@village/core/chat/tool-result"
import { editFile } from "./edit.ts"
import type { FileCall, SdArgs } from "./file-tools.ts"
import { offThread } from "./off-thread.ts"

export const run = (args: SdArgs, call: FileCall): Promise<string | ToolOutput> =>
  editFile(args, call, async (text) => {
    const { matches, ...edit } = await offThread("substitute", { ...args, text }, call.signal)
    return { ...edit, summary: `${matches || "No"} ${matches === 1 ? "match" : "matches"}` }
  })
