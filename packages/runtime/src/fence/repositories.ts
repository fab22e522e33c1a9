// A work folder can hold any number of repositories, so their fenced paths are known by name rather than listed.
import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { limits } from "@village/core/limits"
import * as Result from "effect/Result"
import { entriesBelow, entryAt, expandPath, fold, isWithin, lineageOf, realPath } from "./disk.ts"
import { type FencedPath, repositoryFence } from "./fenced-paths.ts"

const fencedNames = repositoryFence.map((fenced) => RegExp.escape(fenced.path)).join("|")
// Submodules and linked worktrees keep their own settings and hooks further down.
const FENCED_BY_NAME = new RegExp(`/\\.git(?:$|/(?:(?:modules|worktrees)/.+/)?(?:${fencedNames})(?:$|/))`, "s")

/** Whether a path is some `.git` itself or one of its fenced paths, whether or not that repository exists yet. */
export const isRepositorySetting = (file: string): boolean => FENCED_BY_NAME.test(fold(file))

/**
 * A link or a `gitdir:` line can put a repository's fenced paths under other names. These are those of the repositories
 * on the way to a path, and of those within two levels of the work folder: to search it all would slow each write.
 */
export function repositoryPaths(root: string, trail: ReadonlyArray<string>): ReadonlyArray<FencedPath> {
  const near = entriesBelow(root, 2).flatMap((entry) => (entry.isDirectory() ? entry.path : []))
  return [...new Set([...trail, ...near])].flatMap((folder) => [
    ...gitDirsOf(folder).flatMap((gitDir) =>
      repositoryFence.map((fenced) => ({ ...fenced, path: gitDir + path.sep + fenced.path })),
    ),
    ...hookFolders(folder),
  ])
}

/** A linked work tree keeps its own data two levels inside the repository whose settings it shares. */
const LINKED = /\/worktrees\/[^/]+$/
const HOOKS_PATH = /^\s*(?:\[core\]\s*)?hookspath\s*=[ \t]*(?:"(.*)"|([^#;\r\n]*))/gim

/** The settings that every repository starts from. */
const commonSettings = ({ GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME } = process.env): Array<string> => [
  GIT_CONFIG_SYSTEM || "/etc/gitconfig",
  GIT_CONFIG_GLOBAL || path.join(homedir(), ".gitconfig"),
  path.join(XDG_CONFIG_HOME || path.join(homedir(), ".config"), "git/config"),
]

/** The folders of a work tree that its `core.hooksPath` names. Git is not asked, since it runs what its settings say. */
export function hookFolders(workTree: string): ReadonlyArray<FencedPath> {
  const settings = gitDirsOf(workTree).flatMap((gitDir) => [
    path.join(gitDir.replace(LINKED, ""), "config"),
    path.join(gitDir, "config.worktree"),
  ])
  if (settings.length === 0) return []
  return (
    [...settings, ...commonSettings()]
      .flatMap((file) => [...textAt(file).matchAll(HOOKS_PATH)])
      .map(([, quoted, bare = ""]) => expandPath(workTree, quoted ?? bare.trim()))
      // Husky names a folder `_`, whose hooks only run those of the folder above.
      .map((folder) => (path.basename(folder) === "_" ? path.dirname(folder) : folder))
      .filter((folder) => folder !== workTree && isWithin(workTree, folder))
      .map((folder) => ({ path: folder, kind: "folder", unreadable: false }))
  )
}

/** A work tree's `.git`, and then the folder that it names if it is a file. */
export function gitDirsOf(workTree: string): ReadonlyArray<string> {
  const dotGit = path.join(workTree, ".git")
  if (!entryAt(dotGit)) return []
  const named = /^gitdir: (.+)/.exec(textAt(dotGit))?.[1]
  return named ? [dotGit, path.resolve(workTree, named)] : [dotGit]
}

/** The repository that a linked work tree belongs to, if that repository agrees: a command could have written `.git`. */
export function mainGitDirOf(workTree: string): string | undefined {
  const [dotGit, own] = gitDirsOf(workTree)
  if (own === undefined || !LINKED.test(own)) return undefined
  const pointsBack = path.resolve(own, textAt(path.join(own, "gitdir")).trim()) === dotGit
  return pointsBack ? own.replace(LINKED, "") : undefined
}

/** The nearest folder, from this one up, that is the top of a repository. */
export const workTreeOf = (file: string): string | undefined =>
  lineageOf(file).find((folder) => entryAt(path.join(folder, ".git")))

/** Only a regular file is opened: a command may have left a FIFO under any name. Git takes any encoding, so this does. */
function textAt(file: string): string {
  const entry = entryAt(realPath(file))
  if (!entry?.isFile() || entry.size > limits.fileBytes) return ""
  return Result.getOrElse(
    Result.try(() => new TextDecoder().decode(readFileSync(file))),
    () => "",
  )
}
