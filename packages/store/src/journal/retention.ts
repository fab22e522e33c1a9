// `retentionDays`: deletes what is older. Nothing here runs unless that is set.
import * as fs from "node:fs"
import * as path from "node:path"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import { firstIdAt } from "@village/core/requests/request-id"
import { deleteSpendBefore } from "./daily-spend.ts"
import type { JournalError } from "./database.ts"
import { deleteConversationIfEmpty, deleteRequestRows, type FilesOnDisk, finishDeleting } from "./deletion.ts"
import type { Store } from "./journal.ts"
import { query, write } from "./sql.ts"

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

/** Deletes the requests before the id `first` that have ended, and gives how many. */
const deleteRequests = Effect.fnUntraced(function* (store: Store, first: string) {
  const writer = store.writer()
  for (let count = 0; ;) {
    const page = yield* query<{ id: string; conversation: string }>(
      store,
      `SELECT id, conversation FROM requests WHERE id < ? AND result IS NOT NULL ORDER BY id LIMIT ${PAGE}`,
      [first],
    )
    if (page.length === 0) return count
    for (const { id } of page) deleteRequestRows(writer, id)
    for (const [conversation, latest] of new Map(page.map(({ id, conversation: name }) => [name, id]))) {
      write(writer, "DELETE FROM exchanges WHERE conversation = ? AND request <= ?", [conversation, latest])
      deleteConversationIfEmpty(writer, conversation)
    }
    yield* writer.flush
    count += page.length
  }
})

const COPIED_BEFORE = "request < ? AND NOT EXISTS (SELECT 1 FROM requests WHERE id = exchanges.request)"

/** A fork's history is as old as the requests that it was copied from. Gives how many forks had any of theirs deleted. */
const trimForks = Effect.fnUntraced(function* (store: Store, first: string) {
  const forks = yield* query<{ conversation: string }>(
    store,
    `SELECT conversation FROM forks
     WHERE EXISTS (SELECT 1 FROM exchanges WHERE conversation = forks.conversation AND ${COPIED_BEFORE})`,
    [first],
  )
  const writer = store.writer()
  for (const { conversation } of forks) {
    write(writer, `DELETE FROM exchanges WHERE conversation = ? AND ${COPIED_BEFORE}`, [conversation, first])
    deleteConversationIfEmpty(writer, conversation)
  }
  yield* writer.flush
  return forks.length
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
  const cutoff = Math.max(0, now - days * DAY_MS)
  for (const folder of folders) orWarn(folder, () => deleteDated(folder, dayOf(cutoff)))

  const first = firstIdAt(cutoff)
  const deleted = (yield* deleteRequests(store, first)) + (yield* trimForks(store, first))
  if (deleted === 0) return
  yield* deleteSpendBefore(store, dayOf(cutoff - DAY_MS))
  yield* finishDeleting(store, onDisk, "quick")
})
