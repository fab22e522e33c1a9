// What is deleted with what. `conversation rm` and retention both go by this.
import * as Effect from "effect/Effect"
import { trimOrphanedApprovals } from "./approvals.ts"
import { loadWorkspace } from "@village/workspace/load"
import type { JournalError } from "./database.ts"
import type { Store, Writer } from "./journal.ts"
import { digestOf, readWorkspace } from "./requests.ts"

type Lifetime =
  /** `rows` is the condition that picks those of one request, or of one conversation. */
  | { readonly endsWith: "request" | "conversation"; readonly rows: string }
  | { readonly endsWith: "its last request" | "retention" | "nothing" }

/** Every table of the journal. */
export const LIFETIMES: Readonly<Record<string, Lifetime>> = {
  requests: { endsWith: "request", rows: "id = ?" },
  entries: { endsWith: "request", rows: "request = ?" },
  cancellations: { endsWith: "request", rows: "request = ?" },
  questions: { endsWith: "request", rows: "request = ?" },
  // An `always` is a person's decision about a servant, which only a person takes back.
  approvals: { endsWith: "request", rows: "request = ? AND status <> 'always'" },
  // Retention also takes each exchange, and its copies in forks, at the age of the request that made it.
  exchanges: { endsWith: "conversation", rows: "conversation = ?" },
  blackboard: { endsWith: "conversation", rows: "conversation = ?" },
  forks: { endsWith: "conversation", rows: "conversation = ?" },
  workspaces: { endsWith: "its last request" },
  daily_spend: { endsWith: "retention" },
  schedules: { endsWith: "nothing" },
}

const deletionsWith = (owner: "request" | "conversation"): ReadonlyArray<string> =>
  Object.entries(LIFETIMES).flatMap(([table, lifetime]) =>
    lifetime.endsWith === owner ? [`DELETE FROM ${table} WHERE ${lifetime.rows}`] : [],
  )

export function deleteRequestRows(writer: Writer, id: string): void {
  for (const sql of deletionsWith("request")) writer.write(sql, [id])
}

export function deleteConversationRows(writer: Writer, name: string): void {
  for (const sql of deletionsWith("conversation")) writer.write(sql, [name])
}

const IS_EMPTY = `NOT EXISTS (SELECT 1 FROM requests WHERE conversation = ? AND conversation <> id)
  AND NOT EXISTS (SELECT 1 FROM exchanges WHERE conversation = ?)`

/** Retention leaves a conversation for as long as it has a request or a history. */
export function deleteConversationIfEmpty(writer: Writer, name: string): void {
  for (const sql of deletionsWith("conversation")) writer.write(`${sql} AND ${IS_EMPTY}`, [name, name, name])
}

const MEMORY = "/Memory.md"

/** A request that has not ended is resumed on its workspace, and a running process is about to use today's again. */
const NOT_NEEDED = "digest <> ? AND digest NOT IN (SELECT workspace FROM requests WHERE result IS NULL)"

/** Other conversations' requests saw the same memories, so what was deleted from Memory.md must go from their copies too. */
const pruneWorkspaces = Effect.fnUntraced(function* (store: Store, workspaceDir: string) {
  const today = yield* Effect.match(loadWorkspace(workspaceDir), {
    onSuccess: ({ files }) => digestOf(JSON.stringify(files)),
    onFailure: () => "",
  })
  yield* store.query("DELETE FROM workspaces WHERE digest <> ? AND digest NOT IN (SELECT workspace FROM requests)", [
    today,
  ])
  const remembering = yield* store.query<{ digest: string }>(
    `SELECT digest FROM workspaces WHERE ${NOT_NEEDED} AND files LIKE '%${MEMORY}":%'`,
    [today],
  )
  for (const { digest } of remembering) {
    const kept = Object.entries(yield* readWorkspace(store, digest)).filter(([name]) => !name.endsWith(MEMORY))
    const files = JSON.stringify(Object.fromEntries(kept))
    yield* store.query(`UPDATE workspaces SET files = ? WHERE digest = ? AND ${NOT_NEEDED}`, [files, digest, today])
  }
})

/** Once requests have been deleted: removes their text from the rows that outlive them, and then from the disk. */
export const finishDeleting = Effect.fnUntraced(function* (
  store: Store,
  workspaceDir: string,
  effort: "quick" | "thorough",
): Effect.fn.Return<void, JournalError> {
  yield* trimOrphanedApprovals(store)
  yield* pruneWorkspaces(store, workspaceDir)
  if (store.file) yield* store.file.erase(effort)
})
