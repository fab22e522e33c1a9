// Git stops at a file that it cannot open, so one hidden file in a repository would break `git diff` and `git add -A`.
// Git is told to ignore such a file. A tracked one it must open, so it gets a blank, which it takes for what its index holds.
// `git stash -u` and `git clean` stop at what they cannot remove, so git is told to ignore the other fenced paths too.
import { truncateSync, writeFileSync } from "node:fs"
import path from "node:path"
import { entryAt, realPath } from "../fence/disk.ts"
import { listFiles, readGit } from "../fence/git.ts"
import { gitDirsOf, workTreeOf } from "../fence/repositories.ts"
import type { Confinement } from "./confinement.ts"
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

/** A workspace that takes no new names gives up none either. Until it is committed, git is to leave all of it alone. */
async function uncommittedWorkspace(
  { workspaceDir }: Confinement,
  { places }: Layout,
  git: string | undefined,
  signal: AbortSignal,
): Promise<ReadonlyArray<string>> {
  const workspace = realPath(workspaceDir)
  const workTree = workTreeOf(path.dirname(workspace))
  const access = new Map(places)
  if (!git || !workTree || access.get(workTree) !== "write" || access.get(workspace) !== "read") return []
  return (await listFiles(workTree, git, signal, ["--", workspace])).length === 0 ? [workspace] : []
}

/** The person's name and address, as lines of a `[user]` section. The home folder, which has them, is hidden. */
async function authorOf(workTree: string, git: string, signal: AbortSignal): Promise<string> {
  const found = readGit(git, workTree, ["config", "--get-regexp", "^user\\.(name|email)$"], { signal })
  const settings = (await found.catch(() => "")).matchAll(/^user\.(name|email) (.*)$/gm)
  return Array.from(settings, ([, key, value]) => `${key} = ${JSON.stringify(value)}`).join("\n")
}

/** Writes what is needed into `folder`, which the program must be able to read. No repository is changed. */
export async function gitView(
  { argv: [command = ""] }: Program,
  confinement: Confinement,
  layout: Layout,
  folder: string,
  git: string | undefined,
  signal: AbortSignal,
): Promise<GitView> {
  const { places, watched } = layout
  const hidden = places.flatMap(([file, access]) => (access === "hidden" && entryAt(file)?.isFile() ? file : []))
  const standIns = places.flatMap(([file, access]) => (access === "read" && isEmpty(file) ? file : []))
  const fenced = [...watched.filter(entryAt), ...(await uncommittedWorkspace(confinement, layout, git, signal))]
  let written = 0
  const write = (text: string): string => {
    const file = path.join(folder, String(written++))
    writeFileSync(file, text, { flag: "wx" })
    return file
  }

  const canCommit = confinement.writable.map(realPath).filter((dir) => entryAt(path.join(dir, ".git", "HEAD")))
  const workTrees = [...new Set([...[...hidden, ...fenced].flatMap((file) => workTreeOf(file) ?? []), ...canCommit])]
  const settingsOf = async (workTree: string, n: number) => {
    const patterns = (files: ReadonlyArray<string>) =>
      files.filter((file) => workTreeOf(file) === workTree).map((file) => literal(file.slice(workTree.length)))
    const excludes = patterns([...hidden, ...standIns, ...fenced])
    const attributes = patterns(hidden).map((pattern) => `${JSON.stringify(pattern)} filter=fenced`)
    const config = `
      [core]
      excludesFile = ${JSON.stringify(write(excludes.join("\n")))}
      attributesFile = ${JSON.stringify(write(attributes.join("\n")))}
      [filter "fenced"]
      clean = git cat-file blob :%f
      [user]
      ${git && canCommit.includes(workTree) ? await authorOf(workTree, git, signal) : ""}
    `
    const gitDir = realPath(gitDirsOf(workTree).at(-1) ?? workTree)
    return [
      [`GIT_CONFIG_KEY_${n}`, `includeIf.gitdir:${literal(gitDir)}.path`],
      [`GIT_CONFIG_VALUE_${n}`, write(config)],
    ]
  }
  const settings = (await Promise.all(workTrees.map(settingsOf))).flat()

  // Git takes a file of another size for changed, without looking further.
  const blankOf = (file: string): string => {
    const blank = write("")
    truncateSync(blank, Math.min(Number(entryAt(file)?.size), MAX_BLANK_BYTES))
    return blank
  }
  const blanked = await toBlank(command, hidden, git, signal)
  // A stand-in holds no secret, and to refuse it would fail whatever goes through the whole tree, as `grep -r` does.
  const copies = hidden.filter(isStandIn).map((file) => [file, write(emptyContents(file))] as const)
  const emptied = confinement.emptiesSecrets ? hidden.map((file) => [file, write("")] as const) : []
  return {
    blanks: new Map([...emptied, ...blanked.map((file) => [file, blankOf(file)] as const), ...copies]),
    variables: settings.length > 0 ? { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: `${workTrees.length}` } : {},
  }
}

/** Git gives up halfway at a fenced file that a person has edited and not committed, and says little. */
export const explainStash = (output: string): string =>
  /^error: unable to unlink old '.*': (?:Device or resource busy|Read-only file system)/m.test(output)
    ? "[Git cannot put back a file that is behind the fence, so name the other paths: `git stash push -- PATH…`. " +
      "If a stash was saved just now, your changes are in it: `git restore --source=stash -- PATH…`.]\n"
    : ""

/** A path as a pattern that matches only itself. */
const literal = (file: string): string => file.replaceAll(/[\\*?[ ]/g, "\\$&")
