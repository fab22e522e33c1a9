// A work folder can hold any number of repositories, so their fenced paths are known by name rather than listed.
import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { limits } from "@village/core/limits"
import { escape } from "effect/RegExp"
import * as Result from "effect/Result"
import { entryAt, expandPath, foldName, isWithin, selfAndAncestors, realPath } from "./disk.ts"
import { type FencedPath, repositoryFence } from "./fenced-paths.ts"

const fencedNames = repositoryFence.map((fenced) => escape(fenced.path)).join("|")
// Submodules and linked worktrees keep their own settings and hooks further down.
const FENCED_BY_NAME = new RegExp(`/\\.git(?:$|/(?:(?:modules|worktrees)/.+/)?(?:${fencedNames})(?:$|/))`, "s")

/** Whether a path is some `.git` itself or one of its fenced paths, whether or not that repository exists yet. */
export const isRepositorySetting = (file: string): boolean => FENCED_BY_NAME.test(foldName(file))

/** A link or a `gitdir:` line can put a repository's fenced paths under other names. These are those of some folders. */
export function repositoryPaths(folders: ReadonlyArray<string>): ReadonlyArray<FencedPath> {
  return [...new Set(folders)].flatMap((folder) => [
    ...gitDirsOf(folder).flatMap((gitDir) =>
      repositoryFence.map((fenced) => ({ ...fenced, path: gitDir + path.sep + fenced.path })),
    ),
    ...namedBySettings(folder),
  ])
}

/** A linked work tree keeps its own data two levels inside the repository whose settings it shares. */
const LINKED = /\/worktrees\/[^/]+$/
const HOOKS_PATH = /^[^\S\r\n]*(?:\[core\]\s*)?hookspath\s*=[ \t]*(?:"(.*)"|([^#;\r\n]*))/gim
const INCLUDED = /^[^\S\r\n]*(?:\[include.*\]\s*)?path\s*=[ \t]*(?:"(.*)"|([^#;\r\n]*))/gim
const INCLUDE_SECTION = /^[^\S\r\n]*\[include[^]*?(?=^[^\S\r\n]*\[|(?![^]))/gim
/** As deep as git itself goes. */
const MAX_INCLUDES = 10

/** The settings that every repository starts from. */
const commonSettings = ({ GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME } = process.env): Array<string> => [
  GIT_CONFIG_SYSTEM || "/etc/gitconfig",
  GIT_CONFIG_GLOBAL || path.join(homedir(), ".gitconfig"),
  path.join(XDG_CONFIG_HOME || path.join(homedir(), ".config"), "git/config"),
]

/**
 * What a repository's settings name in its work tree: the folder of `core.hooksPath`, and more settings to include. Git is
 * not asked, since it runs what its settings say.
 */
export function namedBySettings(workTree: string): ReadonlyArray<FencedPath> {
  const own = gitDirsOf(workTree).flatMap((gitDir) => [
    path.join(gitDir.replace(LINKED, ""), "config"),
    path.join(gitDir, "config.worktree"),
  ])
  if (own.length === 0) return []
  const settings = [...own, ...commonSettings()]
  const included = includedBy(settings)
  const hooks = [...settings, ...included]
    .flatMap((file) => valuesOf(HOOKS_PATH, textAt(file)))
    .map((folder) => expandPath(workTree, folder))
    // Husky names a folder `_`, whose hooks only run those of the folder above.
    .map((folder) => (path.basename(folder) === "_" ? path.dirname(folder) : folder))
  return [
    ...hooks.map((folder): FencedPath => ({ path: folder, kind: "folder", unreadable: false })),
    ...included.map((file): FencedPath => ({ path: file, kind: "file", unreadable: false })),
  ].filter((fenced) => fenced.path !== workTree && isWithin(workTree, fenced.path))
}

/** The condition of an `includeIf` is taken to hold, since it may tomorrow. */
function includedBy(settings: ReadonlyArray<string>, depth = MAX_INCLUDES): ReadonlyArray<string> {
  const included = [...new Set(settings)].flatMap((file) =>
    (textAt(file).match(INCLUDE_SECTION) ?? [])
      .flatMap((section) => valuesOf(INCLUDED, section))
      .map((written) => expandPath(path.dirname(file), written)),
  )
  return included.length === 0 || depth === 1 ? included : [...included, ...includedBy(included, depth - 1)]
}

const valuesOf = (setting: RegExp, text: string): ReadonlyArray<string> =>
  Array.from(text.matchAll(setting), ([, quoted, bare = ""]) => quoted ?? bare.trim())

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
  selfAndAncestors(file).find((folder) => entryAt(path.join(folder, ".git")))

/** Only a regular file is opened: a command may have left a FIFO under any name. Git takes any encoding, so this does. */
function textAt(file: string): string {
  const entry = entryAt(realPath(file))
  if (!entry?.isFile() || entry.size > limits.fileBytes) return ""
  return Result.getOrElse(
    Result.try(() => new TextDecoder().decode(readFileSync(file))),
    () => "",
  )
}
