// Deletes what each table says goes with a request or a conversation. `conversation rm`, `forget` and retention all go by this.
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { WorkspaceFiles } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import { listApprovals, settleApproval } from "./approvals.ts"
import { conversationsOf, customerOf } from "./customers.ts"
import type { JournalError } from "./database.ts"
import { callOffUnsentOf, keepKeysOf } from "./hook-runs.ts"
import type { Store, Writer } from "./journal.ts"
import { deleteMemories } from "./memories.ts"
import { findRequest, IN_CONVERSATION } from "./requests.ts"
import { pruneSnapshots } from "./snapshots.ts"
import { query, write } from "./sql.ts"
import { TABLES } from "./tables.ts"
import { workspaceDigest } from "./workspaces.ts"

const deletionsWith = (owner: "request" | "conversation"): ReadonlyArray<string> =>
  TABLES.flatMap(({ name, deletedWith }) =>
    deletedWith[owner] ? `DELETE FROM ${name} WHERE ${deletedWith[owner]}` : [],
  )

export function deleteRequestRows(writer: Writer, id: string): void {
  keepKeysOf(writer, id)
  for (const sql of deletionsWith("request")) write(writer, sql, [id])
}

const IS_EMPTY = `NOT EXISTS (SELECT 1 FROM requests WHERE ${IN_CONVERSATION})
  AND NOT EXISTS (SELECT 1 FROM exchanges WHERE conversation = ?)
  AND NOT EXISTS (SELECT 1 FROM threads WHERE conversation = ?)`

/** Retention leaves a conversation for as long as it has a request, a history or a thread. */
export function deleteConversationIfEmpty(writer: Writer, name: string): void {
  for (const sql of deletionsWith("conversation"))
    write(writer, `${sql} AND ${IS_EMPTY}`, [name, name, name, name, name])
}

/** Reads the workspace's files as they are on the disk now. Its copy in the journal is kept whole. */
export type FilesOnDisk = Effect.Effect<{ readonly files: WorkspaceFiles }, unknown>

/** Once requests have been deleted: removes their text from the rows that outlive them, and then from the disk. */
export const finishDeleting = Effect.fnUntraced(function* (
  store: Store,
  onDisk: FilesOnDisk,
  effort: "quick" | "thorough",
): Effect.fn.Return<void, JournalError> {
  const today = yield* Effect.match(onDisk, { onSuccess: ({ files }) => workspaceDigest(files), onFailure: () => "" })
  for (const { prune } of TABLES) if (prune) yield* prune(store, today)
  yield* pruneSnapshots(store)
  if (store.file) yield* store.file.erase(effort)
})

export const notEnded = (conversation: string, request: string): Invalid =>
  invalid(
    `the conversation \`${conversation}\` has a request that has not ended`,
    `Run \`village cancel ${request}\` first.`,
  )

/** Deletes a conversation whose requests have all ended, in one commit, and counts them. `finishDeleting` must follow. */
export const deleteConversation = Effect.fnUntraced(function* (
  store: Store,
  name: string,
): Effect.fn.Return<number, Invalid | JournalError> {
  const requests = yield* query<{ id: string; ended: number }>(
    store,
    `SELECT id, CASE WHEN result IS NULL THEN 0 ELSE 1 END AS ended FROM requests WHERE ${IN_CONVERSATION} ORDER BY id`,
    [name, name],
  )
  const unfinished = requests.find(({ ended }) => !ended)
  if (unfinished) return yield* notEnded(name, unfinished.id)
  const writer = store.writer()
  for (const { id } of requests) deleteRequestRows(writer, id)
  for (const sql of deletionsWith("conversation")) write(writer, sql, [name])
  yield* writer.flush
  return requests.length
})

/** Deletes a customer's rows, and counts them. `finishDeleting` must follow. */
export const deleteCustomer = Effect.fnUntraced(function* (
  store: Store,
  customer: string,
): Effect.fn.Return<Record<"conversations" | "requests" | "memories", number>, Invalid | JournalError> {
  let requests = yield* callOffUnsentOf(store, customer)
  const conversations = yield* conversationsOf(store, customer)
  yield* revokeCommandsOf(store, customer)
  for (const name of conversations) requests += yield* deleteConversation(store, name)
  return { conversations: conversations.length, requests, memories: yield* deleteMemories(store, customer) }
})

/** An `always` keeps the command line that it allows, which may hold the customer's words. */
const revokeCommandsOf = Effect.fnUntraced(function* (store: Store, customer: string) {
  for (const approval of yield* listApprovals(store)) {
    const request = approval.kind === "command" ? yield* findRequest(store, approval.request) : undefined
    if (request && (yield* customerOf(store, request.conversation)) === customer)
      yield* settleApproval(store, approval, "no")
  }
})
