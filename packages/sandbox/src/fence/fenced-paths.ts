// Everything that grants power. The file tools and the sandbox around commands are both built from these lists.
import path from "node:path"
import type { Workspace } from "@village/core/workspace/workspace"
import { PROJECT_INSTRUCTIONS } from "@village/core/world/layout"
import { entriesOf, expandPath, realPath } from "./disk.ts"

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
  { path: "hooks.json", kind: "file", unreadable: false },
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

/**
 * The skills and the project instructions of every servant: one that could write another's would have that one's
 * powers.
 */
export function instructionPaths({ dir, world }: Workspace, movedTo?: string): Array<FencedPath> {
  const readers = world.agents.filter(({ projectInstructions }) => projectInstructions)
  const written = readers.flatMap(({ workDir }) => [workDir ?? [], movedTo ?? []].flat())
  const folders = new Set(written.map((folder) => path.resolve(dir, folder)))
  const files = [...folders].flatMap(instructionFilesIn)
  const skills = new Set(world.agents.flatMap((servant) => servant.skills.map((written) => expandPath(dir, written))))
  return [
    ...files.map((file): FencedPath => ({ path: file, kind: "file", unreadable: false })),
    ...[...skills].map((folder): FencedPath => ({ path: folder, kind: "folder", unreadable: false })),
  ]
}

/** CLAUDE.md is often a link to AGENTS.md. It is never read then, and to guard a link a sandbox must freeze its folder. */
function instructionFilesIn(folder: string): Array<string> {
  const files = PROJECT_INSTRUCTIONS.map((name) => path.join(realPath(folder), name))
  return files.filter((file) => file === files[0] || realPath(file) !== files[0])
}

/** Where `file` puts what it removes, relative to the workspace. It holds only what was never fenced. */
export const trashFolder = ".village/trash"
