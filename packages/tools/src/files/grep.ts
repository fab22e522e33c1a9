import type { ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import type { FileCall, SearchArgs } from "./file-tools.ts"
import { page } from "./page.ts"
import { ripgrep } from "./ripgrep.ts"
import { firstReadable, nothingFound, search } from "./search.ts"

const FILES_PER_RUN = 200
const LINE_FORMAT = ["--with-filename", "--line-number", "--max-columns=500", "--max-columns-preview"]
/** The only sign that ripgrep gives of having cut a line at `--max-columns`. */
const CUT_BY_RIPGREP = /\[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/m

/**
 * Two passes. The first uses every core to name the files that match. The second prints the lines of only the readable
 * ones that this page needs, in order, so pages follow on from each other and the fence never has to parse a match.
 */
export async function run(args: SearchArgs, call: FileCall): Promise<string | ToolOutput> {
  const matching = ["--crlf", `--regexp=${args.pattern}`]
  const wanted = (args.offset ?? 0) + limits.toolResultLines + 1
  const found = await search(["--files-with-matches", ...matching], args, call)
  const files = firstReadable(found.files, wanted, call)

  const lines: Array<string> = []
  const printing = [...matching, ...LINE_FORMAT, "--threads=1", `--max-count=${wanted}`, "--"]
  const options = { cwd: call.fence.root, separator: "\n", signal: call.signal }
  while (files.length > 0 && lines.length < wanted) {
    // To ripgrep, a bare `-` is standard input.
    const some = files.splice(0, FILES_PER_RUN).map((file) => (file === "-" ? "./-" : file))
    for await (const batch of ripgrep([...printing, ...some], options)) {
      if (lines.push(...batch.map((line) => line.replace(/\r$/, ""))) >= wanted) break
    }
  }
  const { text, partial } = page(lines, args.offset)
  return text ? { text, partial: partial || CUT_BY_RIPGREP.test(text) } : nothingFound(args)
}
