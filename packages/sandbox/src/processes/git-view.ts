// Git stops at a file that it cannot open, so one hidden file in a repository would break `git diff` and `git add -A`.
// Git is told to ignore such a file. A tracked one it must open, so it gets a blank, which it takes for what its index holds.
import { truncateSync, writeFileSync } from "node:fs"
import path from "node:path"
import { entryAt, realPath } from "../fence/disk.ts"
import { listFiles } from "../fence/git.ts"
import { gitDirsOf, workTreeOf } from "../fence/repositories.ts"
import { emptyContents, isEmpty, isStandIn } from "./guarded-paths.ts"
import type { Layout } from "./layout.ts"
import type { Program } from "./process-tree.ts"
import type { Variables } from "./variables.ts"

const MAX_BLANK_BYTES = 1024 * 1024

export interface GitView {
  /** By hidden file, the one to show in its place. A program that gets none fails to read it. */
  readonly blanks: ReadonlyMap<string, string>
  readonly variables: Variables
}

/** The hidden files that a program needs blanks for. A shell may start git, and so gets them for what git tracks. */
async function toBlank(
  command: string,
  hidden: ReadonlyArray<string>,
  git: string | undefined,
  signal: AbortSignal,
): Promise<ReadonlyArray<string>> {
  if (path.basename(command) === "git") return hidden.filter(workTreeOf)
  if (path.basename(command) !== "bash") return []
  const byWorkTree = Map.groupBy(hidden, workTreeOf)
  const tracked = Array.from(byWorkTree, async ([workTree, files]) =>
    workTree === undefined || !git ? [] : listFiles(workTree, git, signal, ["--", ...files]),
  )
  return (await Promise.all(tracked)).flat()
}

/** Writes what is needed into `folder`, which the program must be able to read. No repository is changed. */
export async function gitView(
  { argv: [command = ""] }: Program,
  { places }: Layout,
  folder: string,
  git: string | undefined,
  signal: AbortSignal,
): Promise<GitView> {
  const hidden = places.flatMap(([file, access]) => (access === "hidden" && entryAt(file)?.isFile() ? file : []))
  const standIns = places.flatMap(([file, access]) => (access === "read" && isEmpty(file) ? file : []))
  let written = 0
  const write = (text: string): string => {
    const file = path.join(folder, String(written++))
    writeFileSync(file, text, { flag: "wx" })
    return file
  }

  const workTrees = [...new Set(hidden.flatMap((file) => workTreeOf(file) ?? []))]
  const settings = workTrees.flatMap((workTree, n) => {
    const patterns = (files: ReadonlyArray<string>) =>
      files.filter((file) => workTreeOf(file) === workTree).map((file) => literal(file.slice(workTree.length)))
    const excludes = patterns([...hidden, ...standIns])
    const attributes = patterns(hidden).map((pattern) => `${JSON.stringify(pattern)} filter=fenced`)
    const config = `
      [core]
      excludesFile = ${JSON.stringify(write(excludes.join("\n")))}
      attributesFile = ${JSON.stringify(write(attributes.join("\n")))}
      [filter "fenced"]
      clean = git cat-file blob :%f
    `
    const gitDir = realPath(gitDirsOf(workTree).at(-1) ?? workTree)
    return [
      [`GIT_CONFIG_KEY_${n}`, `includeIf.gitdir:${literal(gitDir)}.path`],
      [`GIT_CONFIG_VALUE_${n}`, write(config)],
    ]
  })

  // Git takes a file of another size for changed, without looking further.
  const blankOf = (file: string): string => {
    const blank = write("")
    truncateSync(blank, Math.min(Number(entryAt(file)?.size), MAX_BLANK_BYTES))
    return blank
  }
  const blanked = await toBlank(command, hidden, git, signal)
  // A stand-in holds no secret, and to refuse it would fail whatever goes through the whole tree, as `grep -r` does.
  const copies = hidden.filter(isStandIn).map((file) => [file, write(emptyContents(file))] as const)
  return {
    blanks: new Map([...blanked.map((file) => [file, blankOf(file)] as const), ...copies]),
    variables: settings.length > 0 ? { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: `${workTrees.length}` } : {},
  }
}

/** A path as a pattern that matches only itself. */
const literal = (file: string): string => file.replaceAll(/[\\*?[ ]/g, "\\$&")
