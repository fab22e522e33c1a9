import type { EventRecord } from "@village/core/events/event"
import { COUNTED, countStats, type Stats } from "@village/core/stats/stats"
import * as Effect from "effect/Effect"
import type { JournalError } from "../journal/database.ts"
import type { Journal } from "../journal/journal.ts"
import { firstIdAt } from "../requests/request-id.ts"

const PAGE = 2000
const NEXT_PAGE = `SELECT record FROM events WHERE (request, seq) > (?, ?) AND name IN ('${COUNTED.join("', '")}')
  ORDER BY request, seq LIMIT ${PAGE}`

/** Of the requests that arrived at `since` or later. The events are read a page at a time. */
export const readStats = Effect.fnUntraced(function* (
  journal: Journal,
  since = 0,
): Effect.fn.Return<Stats, JournalError> {
  const { add, result } = countStats()
  let last: Pick<EventRecord, "request" | "seq"> = { request: firstIdAt(since) }
  for (;;) {
    const page = yield* journal.query<{ record: string }>(NEXT_PAGE, [last.request ?? "", last.seq ?? 0])
    for (const row of page) {
      const record = JSON.parse(row.record) as EventRecord
      add(record)
      last = record
    }
    if (page.length < PAGE) return result()
  }
})
