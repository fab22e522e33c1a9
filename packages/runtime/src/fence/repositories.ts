// A work folder can hold any number of repositories, so their fenced paths are known by name rather than listed.
import { readFileSync } from "node:fs"
import path from "node:path"
import { entriesBelow, entryAt, fold, realPath } from "./disk.ts"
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
  return [...new Set([...trail, ...near])]
    .flatMap(gitDirsOf)
    .flatMap((gitDir) => repositoryFence.map((fenced) => ({ ...fenced, path: gitDir + path.sep + fenced.path })))
}

function gitDirsOf(folder: string): ReadonlyArray<string> {
  const dotGit = path.join(folder, ".git")
  if (!entryAt(dotGit)) return []
  const target = realPath(dotGit)
  const named = entryAt(target)?.isFile() && /^gitdir: (.+)/.exec(readFileSync(target, "utf8"))?.[1]
  return named ? [dotGit, path.resolve(folder, named)] : [dotGit]
}
