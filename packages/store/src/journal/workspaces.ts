// Copies of the workspace, as requests first saw it.
import { hash } from "node:crypto"
import type { WorkspaceFiles } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Querying, type Table } from "./sql.ts"

export const workspacesTable: Table = {
  name: "workspaces",
  create: "CREATE TABLE workspaces (digest TEXT PRIMARY KEY, stored BIGINT NOT NULL, files TEXT NOT NULL);",
  deletedWith: {},
  prune: (store, today) => pruneWorkspaces(store, today),
}

/** How long a process may count on a workspace that it has stored. Another may delete it, or take its memories out. */
export const WORKSPACE_FRESH_MS = 1000

/** Names a workspace's contents. The files are sorted, since machines may list the same folder in different orders. */
export const workspaceDigest = Function.memoize((files: WorkspaceFiles): string =>
  hash("sha256", JSON.stringify(files, Object.keys(files).toSorted())).slice(0, 32),
)

/** Stores a workspace's files, unless the same ones are there already, and gives their digest. */
export function storeWorkspace(store: Store, files: WorkspaceFiles, now: number): Effect.Effect<string, JournalError> {
  const digest = workspaceDigest(files)
  return Effect.as(
    query(
      store,
      `INSERT INTO workspaces VALUES (?, ?, ?) ON CONFLICT (digest)
       DO UPDATE SET stored = excluded.stored, files = excluded.files WHERE workspaces.files <> excluded.files`,
      [digest, now, JSON.stringify(files)],
    ),
    digest,
  )
}

export const readWorkspace = (store: Querying, digest: string): Effect.Effect<WorkspaceFiles, JournalError> =>
  Effect.map(
    query<{ files: string }>(store, "SELECT files FROM workspaces WHERE digest = ?", [digest]),
    ([row]) => JSON.parse(row?.files ?? "{}") as WorkspaceFiles,
  )

const MEMORY = "/Memory.md"

/** A request that has not ended is resumed on its workspace, and a running process is about to use today's again. */
const NOT_NEEDED = "digest <> ? AND digest NOT IN (SELECT workspace FROM requests WHERE result IS NULL)"

/** Other conversations' requests saw the same memories, so what was deleted from Memory.md must go from their copies too. */
const pruneWorkspaces = Effect.fnUntraced(function* (store: Querying, today: string) {
  yield* query(store, "DELETE FROM workspaces WHERE digest <> ? AND digest NOT IN (SELECT workspace FROM requests)", [
    today,
  ])
  const remembering = yield* query<{ digest: string }>(
    store,
    `SELECT digest FROM workspaces WHERE ${NOT_NEEDED} AND files LIKE '%${MEMORY}":%'`,
    [today],
  )
  for (const { digest } of remembering) {
    const kept = Object.entries(yield* readWorkspace(store, digest)).filter(([name]) => !name.endsWith(MEMORY))
    const files = JSON.stringify(Object.fromEntries(kept))
    yield* query(store, `UPDATE workspaces SET files = ? WHERE digest = ? AND ${NOT_NEEDED}`, [files, digest, today])
  }
})
