// The grep and fd tools.
import path from "node:path"
import type { ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import { entryAt } from "@village/sandbox/fence/disk"
import type { FileCall, GrepArgs, SearchArgs } from "./file-tools.ts"
import { offThread } from "./off-thread.ts"
import { page } from "./page.ts"
import { listFiles, ripgrep } from "./ripgrep.ts"
import { expectFile } from "./text-file.ts"

/** The files that ripgrep names where the model asked, relative to the work folder. Some may be unreadable. */
async function search(flags: ReadonlyArray<string>, args: SearchArgs, { fence, signal }: FileCall) {
  const given = args.path || "."
  const place = fence.admit("read", given)
  if (!entryAt(place)?.isDirectory()) expectFile(place, given)
  const target = path.relative(fence.root, place)
  const files = await listFiles(args.all ? ["--no-ignore", ...flags] : flags, { cwd: fence.root, target, signal })
  return { target, files }
}

/** The first `count` of the paths that a servant may see. The fence decides this, never an ignore file or a glob. */
const firstReadable = (paths: ReadonlyArray<string>, count: number, { fence }: FileCall): Array<string> =>
  paths
    .values()
    .filter((file) => fence.isReadable(path.resolve(fence.root, file)))
    .take(count)
    .toArray()

const nothingFound = ({ all }: SearchArgs): string =>
  all ? "No matches." : "No matches. Files that git ignores were left out; all: true includes them."

const FILES_PER_RUN = 200
const LINE_FORMAT = ["--with-filename", "--line-number", "--max-columns=500", "--max-columns-preview"]
/** The only sign that ripgrep gives of having cut a line at `--max-columns`. */
const CUT_BY_RIPGREP = /\[\.\.\. (?:omitted end of long line|\d+ more match(?:es)?)\]$/m

/**
 * Two passes. The first uses every core to name the files that match. The second prints the lines of only the readable
 * ones that this page needs, in order, so pages follow on from each other and the fence never has to parse a match.
 */
export async function grep(args: GrepArgs, call: FileCall): Promise<string | ToolOutput> {
  const matching = ["--crlf", ...(args.ignoreCase ? ["--ignore-case"] : []), `--regexp=${args.pattern}`]
  const wanted = (args.offset ?? 0) + limits.toolResultLines + 1
  const found = await search(["--files-with-matches", ...matching], args, call)
  // Not ripgrep's own --glob, which would bring back the ignored files that it matches.
  const named = args.glob
    ? await offThread("matchGlob", { pattern: args.glob, paths: found.files, under: found.target }, call.signal)
    : found.files
  const files = firstReadable(named, wanted, call)

  const lines: Array<string> = []
  const context = args.context ? [`--context=${args.context}`] : []
  const printing = [...matching, ...context, ...LINE_FORMAT, "--threads=1", `--max-count=${wanted}`, "--"]
  const options = { cwd: call.fence.root, separator: "\n", signal: call.signal }
  while (files.length > 0 && lines.length < wanted) {
    if (args.context && lines.length > 0) lines.push("--")
    // To ripgrep, a bare `-` is standard input.
    const some = files.splice(0, FILES_PER_RUN).map((file) => (file === "-" ? "./-" : file))
    for await (const batch of ripgrep([...printing, ...some], options)) {
      if (lines.push(...batch.map((line) => line.replace(/\r$/, ""))) >= wanted) break
    }
  }
  const { text, partial } = page(lines, args.offset)
  return text ? { text, partial: partial || CUT_BY_RIPGREP.test(text) } : nothingFound(args)
}

export async function fd(args: SearchArgs, call: FileCall): Promise<string | ToolOutput> {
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
