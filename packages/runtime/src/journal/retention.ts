// `retentionDays`: deletes what is older. Nothing here runs unless that is set.
import * as fs from "node:fs"
import * as path from "node:path"
import * as Effect from "effect/Effect"
import { trashFolder } from "../fence/fenced-paths.ts"
import { logFolderOf } from "../log/log-file.ts"
import { firstIdAt } from "../requests/request-id.ts"
import type { JournalError } from "./database.ts"
import type { Journal, Writer } from "./journal.ts"
import { REQUEST_TABLES } from "./migrations.ts"

const DAY_MS = 86_400_000
/** Requests that go in one commit, so that running ones are never held up for long. */
const PAGE = 200

export function forgetRequest(writer: Writer, id: string): void {
  for (const table of REQUEST_TABLES) writer.write(`DELETE FROM ${table} WHERE request = ?`, [id])
  writer.write("DELETE FROM requests WHERE id = ?", [id])
}

/** Logs and what is in the trash have names that begin with their day. */
function deleteDated(folder: string, beforeDay: string): void {
  if (!fs.existsSync(folder)) return
  for (const name of fs.readdirSync(folder))
    if (/^\d{4}-/.test(name) && name < beforeDay) fs.rmSync(path.join(folder, name), { force: true, recursive: true })
}

/** Deletes the requests that arrived more than `days` ago and have ended, their place in histories, logs and trash. */
export const sweep = Effect.fnUntraced(function* (
  journal: Journal,
  dataDir: string,
  days: number,
  now: number,
): Effect.fn.Return<void, JournalError> {
  const cutoff = Math.max(0, now - days * DAY_MS)
  const day = new Date(cutoff).toISOString().slice(0, 10)
  for (const folder of [logFolderOf(dataDir), path.join(dataDir, "..", trashFolder)]) deleteDated(folder, day)

  const writer = journal.writer()
  for (;;) {
    const page = yield* journal.query<{ id: string; conversation: string }>(
      `SELECT id, conversation FROM requests WHERE id < ? AND result IS NOT NULL ORDER BY id LIMIT ${PAGE}`,
      [firstIdAt(cutoff)],
    )
    if (page.length === 0) break
    for (const { id } of page) forgetRequest(writer, id)
    for (const [conversation, latest] of new Map(page.map(({ id, conversation: name }) => [name, id]))) {
      writer.write("DELETE FROM exchanges WHERE conversation = ? AND request <= ?", [conversation, latest])
      for (const table of ["blackboard", "forks"]) {
        writer.write(
          `DELETE FROM ${table} WHERE conversation = ? AND NOT EXISTS (SELECT 1 FROM requests WHERE conversation = ? AND conversation <> id)`,
          [conversation, conversation],
        )
      }
    }
    yield* writer.flush
  }
  // A process stores its workspace afresh each hour that it uses it, so one this old is nobody's current one.
  writer.write("DELETE FROM workspaces WHERE stored < ? AND digest NOT IN (SELECT workspace FROM requests)", [
    Math.min(cutoff, now - DAY_MS),
  ])
  writer.write("DELETE FROM daily_spend WHERE day < ?", [
    new Date(Math.max(0, cutoff - DAY_MS)).toISOString().slice(0, 10),
  ])
  yield* writer.flush
})
