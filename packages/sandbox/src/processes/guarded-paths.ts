// Mounts guard paths, not files, so the fence's lists are widened here to every path that leads to a fenced file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import { PROJECT_INSTRUCTIONS } from "@village/core/world/layout"
import * as Result from "effect/Result"
import {
  entriesBelow,
  entriesOf,
  entryAt,
  follow,
  isWithin,
  selfAndAncestors,
  type Link,
  realPath,
  sharedInode,
} from "../fence/disk.ts"
import { type FencedPath, fencedPaths, repositoryFence } from "../fence/fenced-paths.ts"
import { namedBySettings } from "../fence/repositories.ts"
import type { Confinement } from "./confinement.ts"

export interface GuardedPath extends FencedPath {
  /** The links that lead to it. Whoever could replace one could put something else in its place. */
  readonly links: ReadonlyArray<Link>
}

/** The fenced paths of the workspace and of the folders that a program works in, with links resolved. */
export function guardedPaths(
  { workspaceDir, writable, instructions = [] }: Confinement,
  cwd: string,
  workTrees: ReadonlyArray<string>,
): ReadonlyArray<GuardedPath> {
  const folders = writable.map((dir) => realPath(dir))
  const above = folders.flatMap(selfAndAncestors).filter((dir) => entryAt(path.join(dir, ".git")))
  const below = workTrees.filter((workTree) => folders.some((folder) => isWithin(folder, workTree)))
  const resolved = (fenced: FencedPath): GuardedPath => {
    const { target: real = fenced.path, links } = follow(fenced.path)
    return { ...fenced, path: real, links }
  }
  const listed = [
    ...fencedPaths(workspaceDir),
    ...instructions,
    ...[...new Set([...above, ...below])].flatMap(repositoryPaths),
  ].map(resolved)
  const held = listed.flatMap((fenced) => (fenced.kind === "folder" && !fenced.unreadable ? contentsOf(fenced) : []))
  const all = [...listed, ...held.map(resolved)]
  return [...all, ...hardLinksTo(all, [...new Set([cwd, ...folders])])]
}

const contentsOf = (folder: FencedPath): ReadonlyArray<FencedPath> =>
  entriesBelow(folder.path).flatMap((entry) =>
    entry.isDirectory() ? [] : { ...folder, path: entry.path, kind: "file" },
  )

function repositoryPaths(workTree: string): ReadonlyArray<FencedPath> {
  const git = path.join(workTree, ".git")
  const named = namedBySettings(workTree)
  // In a submodule or a linked work tree, `.git` is a file that says where the settings and hooks are.
  if (entryAt(git)?.isFile()) return [...named, { path: git, kind: "file", unreadable: false }]
  const settings = [git, ...innerGitDirs(git)].flatMap((dir) =>
    repositoryFence.map((fenced) => ({ ...fenced, path: path.join(dir, fenced.path) })),
  )
  return [...named, ...settings]
}

/** Where a repository keeps the settings of its submodules and linked work trees, and they of theirs. */
function innerGitDirs(gitDir: string): ReadonlyArray<string> {
  const within = (folder: string): ReadonlyArray<string> =>
    entriesOf(folder)
      .filter((entry) => entry.isDirectory())
      .flatMap(({ path: dir }) => (entryAt(path.join(dir, "HEAD")) ? [dir, ...innerGitDirs(dir)] : within(dir)))
  return ["modules", "worktrees"].flatMap((name) => within(path.join(gitDir, name)))
}

/** A program cannot make a hard link across mounts, but one may be there already. */
function hardLinksTo(guarded: ReadonlyArray<GuardedPath>, folders: ReadonlyArray<string>): ReadonlyArray<GuardedPath> {
  const byInode = Map.groupBy(guarded, (fenced) => sharedInode(fenced.path))
  byInode.delete(undefined)
  if (byInode.size === 0) return []
  return folders
    .flatMap((folder) => entriesBelow(folder))
    .flatMap((entry) => (byInode.get(sharedInode(entry.path)) ?? []).map((fenced) => ({ ...fenced, path: entry.path })))
}

/**
 * These get no empty stand-in, and must stay missing: even an empty `commondir` changes what git does, and an empty
 * AGENTS.md would be left in the user's repository.
 */
export const hasEmptyForm = (fenced: FencedPath): boolean =>
  !["commondir", ...PROJECT_INSTRUCTIONS].includes(path.basename(fenced.path))

const EMPTY_CONTENTS: Readonly<Record<string, string>> = {
  "mcp.json": `{ "mcpServers": {} }\n`,
  "schedules.json": "[]\n",
  "hooks.json": "[]\n",
}

export const emptyContents = (file: string): string => EMPTY_CONTENTS[path.basename(file)] ?? ""

/** Whether a file holds no more than `createEmpty` puts there. */
export function isEmpty(file: string): boolean {
  const stat = entryAt(file)
  return stat?.isFile() === true && stat.size <= emptyContents(file).length
}

/** Whether it holds exactly that. A short secret is `isEmpty` too. */
export const isStandIn = (file: string): boolean =>
  isEmpty(file) && Result.getOrUndefined(Result.try(() => readFileSync(file, "utf8"))) === emptyContents(file)

/** Only what exists can be mounted over, so a missing path is made, with contents that mean the same as its absence. */
export function createEmpty(fenced: FencedPath): void {
  const mode = (fenced.kind === "folder" ? 0o777 : 0o666) & (fenced.unreadable ? 0o700 : 0o777)
  if (fenced.kind === "folder") return void mkdirSync(fenced.path, { recursive: true, mode })
  mkdirSync(path.dirname(fenced.path), { recursive: true })
  try {
    writeFileSync(fenced.path, emptyContents(fenced.path), { flag: "wx", mode })
  } catch (error) {
    // Another process may have made it first.
    if (!entryAt(fenced.path)) throw error
  }
}
