import fs from "node:fs"
import path from "node:path"
import type { Workspace } from "@village/core/workspace/workspace"
import { MCP_PATH, ORDINANCE_PATH, WORLD_PATH } from "@village/core/world/layout"

// The workspace is often a servant's `workDir` too, where other files change all the time.
const WATCHED_AT_TOP = new Set([WORLD_PATH, ORDINANCE_PATH, MCP_PATH, ".env", "agents", "judges"])

/** Calls `onChange` when a file of the workspace may have changed. Gives the way to stop. It keeps no process alive. */
export function watchWorkspace({ dir, servants, judges }: Workspace, onChange: () => void): () => void {
  const folders = [
    "",
    "agents",
    "judges",
    ...servants.keys().map((id) => `agents/${id}`),
    ...judges.keys().map((id) => `judges/${id}`),
  ]
  const watchers: Array<fs.FSWatcher> = []
  for (const folder of folders.filter((name) => fs.existsSync(path.join(dir, name)))) {
    try {
      const watcher = fs.watch(path.join(dir, folder), { persistent: false }, (_, name) => {
        if (folder || name === null || WATCHED_AT_TOP.has(name)) onChange()
      })
      watchers.push(watcher.on("error", onChange))
    } catch {
      // The system has no watchers left. The source's periodic look finds the edit instead.
    }
  }
  return () => {
    for (const watcher of watchers) watcher.close()
  }
}
