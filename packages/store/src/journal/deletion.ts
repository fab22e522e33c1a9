// What is deleted with what. `conversation rm` and retention both go by this.
import type { WorkspaceFiles } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import { trimOrphanedApprovals } from "./approvals.ts"
import type { JournalError } from "./database.ts"
import type { Store, Writer } from "./journal.ts"
import { pruneWorkspaces } from "./workspaces.ts"
import { write } from "./sql.ts"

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
  for (const sql of deletionsWith("request")) write(writer, sql, [id])
}

export function deleteConversationRows(writer: Writer, name: string): void {
  for (const sql of deletionsWith("conversation")) write(writer, sql, [name])
}

const IS_EMPTY = `NOT EXISTS (SELECT 1 FROM requests WHERE conversation = ? AND conversation <> id)
  AND NOT EXISTS (SELECT 1 FROM exchanges WHERE conversation = ?)`

/** Retention leaves a conversation for as long as it has a request or a history. */
export function deleteConversationIfEmpty(writer: Writer, name: string): void {
  for (const sql of deletionsWith("conversation")) write(writer, `${sql} AND ${IS_EMPTY}`, [name, name, name])
}

/** Reads the workspace's files as they are on the disk now. Its copy in the journal is kept whole. */
export type FilesOnDisk = Effect.Effect<{ readonly files: WorkspaceFiles }, unknown>

/** Once requests have been deleted: removes their text from the rows that outlive them, and then from the disk. */
export const finishDeleting = Effect.fnUntraced(function* (
  store: Store,
  onDisk: FilesOnDisk,
  effort: "quick" | "thorough",
): Effect.fn.Return<void, JournalError> {
  yield* trimOrphanedApprovals(store)
  yield* pruneWorkspaces(store, (yield* Effect.orElseSucceed(onDisk, () => undefined))?.files)
  if (store.file) yield* store.file.erase(effort)
})
