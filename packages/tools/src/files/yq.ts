import type { ToolOutput } from "@village/core/chat/tool-result"
import { failure } from "./disk-work.ts"
import { editFile } from "./edit.ts"
import type { FileCall, YqArgs } from "./file-tools.ts"
import { offThread } from "./off-thread.ts"
import { page } from "./page.ts"
import { readText, withoutBom } from "./text-file.ts"

export async function run(args: YqArgs, call: FileCall): Promise<string | ToolOutput> {
  const { path, op, key = "", value } = args
  if (op === "get") {
    const text = withoutBom(await readText(call.fence.admit("read", path), path))
    const json = await offThread("getData", { path, text, key }, call.signal)
    return page(json.split("\n"), 0, () => "Get a key further down to see it.")
  }
  return editFile(args, call, async (text) => {
    if (op === "set" && value === undefined) throw failure("set needs `value`.")
    const edit = await offThread("editData", { path, text, key, value: op === "set" ? value : undefined }, call.signal)
    return { ...edit, summary: `${op === "set" ? "Set" : "Remove"} ${key}` }
  })
}
