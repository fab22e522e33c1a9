// Mounts guard paths, not files, so the fence's lists are widened here to every path that leads to a fenced file.
import { mkdirSync, writeFileSync } from "node:fs"
import path from "node:path"
import { entriesBelow, entryAt, follow, lineageOf, type Link, realPath, sharedInode } from "../fence/disk.ts"
import { type FencedPath, fencedPaths, repositoryFence } from "../fence/fenced-paths.ts"
import { namedBySettings } from "../fence/repositories.ts"
import type { Confinement } from "./confinement.ts"

/** A work folder is searched this many levels down, so that a huge tree does not slow each launch. */
const SEARCH_DEPTH = 3

export interface GuardedPath extends FencedPath {
  /** The links that lead to it. Whoever could replace one could put something else in its place. */
  readonly links: ReadonlyArray<Link>
}

/** The fenced paths of the workspace and of the folders that a program works in, with links resolved. */
export function guardedPaths(
  { workspaceDir, readable, writable }: Confinement,
  cwd: string,
): ReadonlyArray<GuardedPath> {
  const folders = writable.map((dir) => realPath(dir))
  const others = otherMcpFiles(cwd).filter((fenced) => !readable.includes(fenced.path))
  const resolved = (fenced: FencedPath): GuardedPath => {
    const { target: real = fenced.path, links } = follow(fenced.path)
    return { ...fenced, path: real, links }
  }
  const listed = [...fencedPaths(workspaceDir), ...folders.flatMap(repositoryPaths), ...others].map(resolved)
  const held = listed.flatMap((fenced) => (fenced.kind === "folder" && !fenced.unreadable ? contentsOf(fenced) : []))
  const all = [...listed, ...held.map(resolved)]
  return [...all, ...hardLinksTo(all, [...new Set([cwd, ...folders])])]
}

const contentsOf = (folder: FencedPath): ReadonlyArray<FencedPath> =>
  entriesBelow(folder.path).flatMap((entry) =>
    entry.isDirectory() ? [] : { ...folder, path: entry.path, kind: "file" },
  )

const otherMcpFiles = (cwd: string): ReadonlyArray<FencedPath> =>
  entriesBelow(cwd, SEARCH_DEPTH + 1)
    .filter((entry) => entry.name === "mcp.json" && entry.isFile())
    .map((entry) => ({ path: entry.path, kind: "file", unreadable: true }))

function repositoryPaths(folder: string): ReadonlyArray<FencedPath> {
  const above = lineageOf(path.dirname(folder))
    .map((dir) => path.join(dir, ".git"))
    .filter(entryAt)
  const below = entriesBelow(folder, SEARCH_DEPTH + 1).flatMap((entry) => (entry.name === ".git" ? entry.path : []))
  return [...above, ...below].flatMap((git): ReadonlyArray<FencedPath> => {
    const hooks = namedBySettings(path.dirname(git))
    // In a submodule or a linked work tree, `.git` is a file that says where the settings and hooks are.
    if (entryAt(git)?.isFile()) return [...hooks, { path: git, kind: "file", unreadable: false }]
    const inner = ["modules", "worktrees"]
      .flatMap((name) => entriesBelow(path.join(git, name), SEARCH_DEPTH))
      .filter((entry) => entry.name === "HEAD" && !entry.parentPath.endsWith("/logs"))
    const settings = [git, ...inner.map((head) => head.parentPath)].flatMap((dir) =>
      repositoryFence.map((fenced) => ({ ...fenced, path: path.join(dir, fenced.path) })),
    )
    return [...hooks, ...settings]
  })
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

/** Git changes its ways for any `commondir` at all, so that file is kept from appearing in place of being made. */
export const hasEmptyForm = (fenced: FencedPath): boolean => path.basename(fenced.path) !== "commondir"

const EMPTY_CONTENTS: Readonly<Record<string, string>> = {
  "mcp.json": `{ "mcpServers": {} }\n`,
  "schedules.json": "[]\n",
}

const emptyContents = (file: string): string => EMPTY_CONTENTS[path.basename(file)] ?? ""

/** Whether a file holds no more than `createEmpty` puts there. */
export function isEmpty(file: string): boolean {
  const stat = entryAt(file)
  return stat?.isFile() === true && stat.size <= emptyContents(file).length
}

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
