// Git stops at a file that it cannot open, so one hidden file in a repository would break `git diff` and `git add -A`.
// There, a hidden file is shown as a blank one, and git is told to ignore it or to keep what its index holds.
import { writeFileSync } from "node:fs"
import path from "node:path"
import { entryAt, realPath } from "../fence/disk.ts"
import { gitDirsOf, workTreeOf } from "../fence/repositories.ts"
import { isEmpty } from "./guarded-paths.ts"
import type { Layout } from "./layout.ts"
import type { Variables } from "./variables.ts"

const MAX_BLANK_BYTES = 1024 * 1024

export interface GitView {
  /** By hidden file, the one to show in its place. */
  readonly blanks: ReadonlyMap<string, string>
  readonly variables: Variables
}

/** Writes what is needed into `folder`, which the program must be able to read. No repository is changed. */
export function gitView({ places }: Layout, folder: string): GitView {
  const hidden = places.flatMap(([file, access]) => (access === "hidden" && entryAt(file)?.isFile() ? file : []))
  const standIns = places.flatMap(([file, access]) => (access === "read" && isEmpty(file) ? file : []))
  const blanks = new Map<string, string>()
  const variables: Record<string, string> = {}
  let written = 0
  const write = (text: string): string => {
    const file = path.join(folder, String(written++))
    writeFileSync(file, text, { flag: "wx" })
    return file
  }

  let count = 0
  for (const [workTree, files] of Map.groupBy(hidden, workTreeOf)) {
    if (workTree === undefined) continue
    // Git takes a file of another size for changed, without looking further.
    for (const file of files)
      blanks.set(file, write("\n".repeat(Math.min(Number(entryAt(file)?.size), MAX_BLANK_BYTES))))
    const pattern = (file: string) => literal(file.slice(workTree.length))
    const ignored = [...files, ...standIns.filter((file) => workTreeOf(file) === workTree)]
    const excludes = write(ignored.map((file) => `${pattern(file)}\n`).join(""))
    const attributes = write(files.map((file) => `${JSON.stringify(pattern(file))} filter=fenced\n`).join(""))
    variables[`GIT_CONFIG_KEY_${count}`] =
      `includeIf.gitdir:${literal(realPath(gitDirsOf(workTree).at(-1) ?? ""))}.path`
    variables[`GIT_CONFIG_VALUE_${count}`] = write(`
      [core]
      excludesFile = ${JSON.stringify(excludes)}
      attributesFile = ${JSON.stringify(attributes)}
      [filter "fenced"]
      clean = git cat-file blob :%f
    `)
    variables.GIT_CONFIG_COUNT = String(++count)
  }
  return { blanks, variables }
}

/** A path as a pattern that matches only itself. */
const literal = (file: string): string => file.replaceAll(/[\\*?[ ]/g, "\\$&")
