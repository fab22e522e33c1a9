// Everything that grants power. The file tools and the sandbox around commands are both built from these lists.
import path from "node:path"
import { entriesOf } from "./disk.ts"

/** A file or folder that only people change. A folder is fenced with all that it holds. */
export interface FencedPath {
  readonly path: string
  readonly kind: "file" | "folder"
  /** It holds keys or other conversations, so no servant reads it either. */
  readonly unreadable: boolean
}

/** Relative to the workspace. */
const workspaceFence: ReadonlyArray<FencedPath> = [
  { path: "judges", kind: "folder", unreadable: false },
  { path: "agents", kind: "folder", unreadable: false },
  { path: "world.json", kind: "file", unreadable: false },
  { path: "Ordinance.md", kind: "file", unreadable: false },
  { path: "schedules.json", kind: "file", unreadable: false },
  { path: "mcp.json", kind: "file", unreadable: true },
  { path: ".env", kind: "file", unreadable: true },
  { path: ".village", kind: "folder", unreadable: true },
]

/** Relative to each folder in `agents/`. */
const servantFence: ReadonlyArray<FencedPath> = [{ path: "mcp.json", kind: "file", unreadable: true }]

/** Relative to the `.git` of any repository: git runs what these name, outside any sandbox. */
export const repositoryFence: ReadonlyArray<FencedPath> = [
  { path: "hooks", kind: "folder", unreadable: false },
  { path: "config", kind: "file", unreadable: false },
  // Git reads these two as well: the first as more settings, the second as where to find the settings and hooks.
  { path: "config.worktree", kind: "file", unreadable: false },
  { path: "commondir", kind: "file", unreadable: false },
]

/** A workspace's fenced paths, absolute, whether or not they exist. Links are not resolved. */
export function fencedPaths(workspaceDir: string): ReadonlyArray<FencedPath> {
  const under = (dir: string, fence: ReadonlyArray<FencedPath>) =>
    fence.map((fenced) => ({ ...fenced, path: path.join(dir, fenced.path) }))
  const agents = path.join(workspaceDir, "agents")
  return [
    ...under(workspaceDir, workspaceFence),
    ...entriesOf(agents).flatMap((entry) => (entry.isFile() ? [] : under(entry.path, servantFence))),
  ]
}

/** Where `file` puts what it removes, relative to the workspace. It holds only what was never fenced. */
export const trashFolder = ".village/trash"
