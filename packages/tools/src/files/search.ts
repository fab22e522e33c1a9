// What grep and fd share.
import path from "node:path"
import { entryAt } from "@village/sandbox/fence/disk"
import type { FileCall, SearchArgs } from "./file-tools.ts"
import { listFiles } from "./ripgrep.ts"
import { expectFile } from "./text-file.ts"

/** The files that ripgrep names where the model asked, relative to the work folder. Some may be unreadable. */
export async function search(flags: ReadonlyArray<string>, args: SearchArgs, { fence, signal }: FileCall) {
  const given = args.path || "."
  const place = fence.admit("read", given)
  if (!entryAt(place)?.isDirectory()) expectFile(place, given)
  const target = path.relative(fence.root, place)
  const files = await listFiles(args.all ? ["--no-ignore", ...flags] : flags, { cwd: fence.root, target, signal })
  return { target, files }
}

/** The first `count` of the paths that a servant may see. The fence decides this, never an ignore file or a glob. */
export const firstReadable = (paths: ReadonlyArray<string>, count: number, { fence }: FileCall): Array<string> =>
  paths
    .values()
    .filter((file) => fence.isReadable(path.resolve(fence.root, file)))
    .take(count)
    .toArray()

export const nothingFound = ({ all }: SearchArgs): string =>
  all ? "No matches." : "No matches. Files that git ignores were left out; all: true includes them."
