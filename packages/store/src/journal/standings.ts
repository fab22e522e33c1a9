// Where each of many requests stands, for the one poll that all their watchers share.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { marks, query } from "./sql.ts"

export interface Standing {
  readonly owner: string
  /** That of its latest entry. */
  readonly seq: number
  readonly isAsleep: boolean
}

/** Short lists are padded to one of these lengths, since each text of a statement is prepared and kept. */
const [FEW, MANY] = [8, 500]

/** By id, for those of the requests that have not ended. */
export const readStandings = Effect.fnUntraced(function* (
  store: Store,
  requests: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyMap<string, Standing>, JournalError> {
  const standings = new Map<string, Standing>()
  for (const page of Arr.chunksOf(requests, MANY)) {
    const ids = Arr.pad(page, page.length > FEW ? MANY : FEW, "")
    const rows = yield* query<{
      id: string
      conversation: string
      owner: string
      wakes: number | null
      seq: number | null
    }>(
      store,
      `SELECT id, conversation, owner, wakes, (SELECT max(seq) FROM entries WHERE request = requests.id) AS seq FROM requests
       WHERE id IN (${marks(ids.length)}) AND result IS NULL`,
      ids,
    )
    for (const row of rows)
      if (row.wakes !== null || !store.unstored.failureOf(row))
        standings.set(row.id, { owner: row.owner, seq: row.seq ?? 0, isAsleep: row.wakes !== null })
  }
  return standings
})
