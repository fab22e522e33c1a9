// `retentionDays`: deletes what is older. Nothing here runs unless that is set.
import * as fs from "node:fs"
import * as path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import { firstIdAt } from "@village/core/requests/request-id"
import * as Effect from "effect/Effect"
import { emptyForksBefore } from "./conversations.ts"
import { deleteSpendBefore } from "./daily-spend.ts"
import type { JournalError } from "./database.ts"
import { deleteConversationIfEmpty, deleteRequestRows, type FilesOnDisk, finishDeleting } from "./deletion.ts"
import { deleteExchangesUpTo, forksWithCopiesBefore } from "./exchanges.ts"
import type { Store, Writer } from "./journal.ts"
import { endedBefore } from "./requests.ts"
import { pruneSnapshots } from "./snapshots.ts"
import { deleteThreadsUpTo } from "./threads.ts"

const DAY_MS = 86_400_000
/** Requests that go in one commit, so that running ones are never held up for long. */
const PAGE = 200

const dayOf = (time: number): string => new Date(Math.max(0, time)).toISOString().slice(0, 10)

/** What cannot be deleted stops nothing else, but a person should know that it stays. */
function orWarn(place: string, work: () => void): void {
  try {
    work()
  } catch (error) {
    process.emitWarning(`retentionDays cannot clear ${place}: ${errorMessage(error)}`)
  }
}

/** Logs and what is in the trash have names that begin with their day. */
function deleteDated(folder: string, beforeDay: string): void {
  if (!fs.existsSync(folder)) return
  for (const name of fs.readdirSync(folder)) {
    const entry = path.join(folder, name)
    if (/^\d{4}-/.test(name) && name < beforeDay)
      orWarn(entry, () => fs.rmSync(entry, { force: true, recursive: true }))
  }
}

/** Deletes the histories of each conversation up to a request, and the conversation if that leaves it empty. */
function trimConversations(writer: Writer, lastRequests: ReadonlyMap<string, string>): void {
  for (const [conversation, last] of lastRequests) {
    deleteExchangesUpTo(writer, conversation, last)
    deleteThreadsUpTo(writer, conversation, last)
    deleteConversationIfEmpty(writer, conversation)
  }
}

/** Deletes the requests before the id `first` that have ended, and gives how many. */
const deleteRequests = Effect.fnUntraced(function* (store: Store, first: string, keptMs: number) {
  const writer = store.writer()
  for (let count = 0; ;) {
    const page = yield* endedBefore(store, first, keptMs, PAGE)
    if (page.length === 0) return count
    for (const { id } of page) deleteRequestRows(writer, id)
    trimConversations(writer, new Map(page.map(({ id, conversation }) => [conversation, id])))
    yield* writer.flush
    count += page.length
  }
})

/**
 * A fork's history is as old as the requests that it was copied from, and a fork with only notes goes by its own age.
 * Gives how many forks had anything deleted.
 */
const trimForks = Effect.fnUntraced(function* (store: Store, cutoff: number) {
  const withCopies = yield* forksWithCopiesBefore(store, firstIdAt(cutoff))
  const empty = yield* emptyForksBefore(store, cutoff)
  const writer = store.writer()
  trimConversations(writer, new Map(withCopies.map(({ conversation, request }) => [conversation, request])))
  for (const { conversation } of empty) deleteConversationIfEmpty(writer, conversation)
  yield* writer.flush
  return withCopies.length + empty.length
})

export interface Sweep {
  readonly days: number
  readonly now: number
  /** Those of the logs and the trash. */
  readonly folders: ReadonlyArray<string>
  readonly onDisk: FilesOnDisk
}

/** Deletes the requests that arrived more than `days` ago and have ended, their place in histories, logs and trash. */
export const sweep = Effect.fnUntraced(function* (
  store: Store,
  { days, now, folders, onDisk }: Sweep,
): Effect.fn.Return<void, JournalError> {
  const cutoff = Math.max(0, Math.floor(now - days * DAY_MS))
  for (const folder of folders) orWarn(folder, () => deleteDated(folder, dayOf(cutoff)))

  const deleted =
    (yield* deleteRequests(store, firstIdAt(cutoff), Math.floor(now - cutoff))) + (yield* trimForks(store, cutoff))
  // Another machine of a cluster may have deleted requests whose snapshots are here.
  if (deleted === 0) return yield* pruneSnapshots(store, firstIdAt(cutoff))
  yield* deleteSpendBefore(store, dayOf(cutoff - DAY_MS))
  yield* finishDeleting(store, onDisk, "quick")
})
