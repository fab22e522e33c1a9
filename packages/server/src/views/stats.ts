import { countStats, type Stats } from "@village/core/stats/stats"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { recordsOf } from "@village/store/journal/steps"
import { firstIdAt } from "@village/core/requests/request-id"

const PAGE = 1000
const NEXT_PAGE = `SELECT request, seq, lines FROM events WHERE (request, seq) > (?, ?) ORDER BY request, seq LIMIT ${PAGE}`

/** Of the requests that arrived at `since` or later. The events are read a page at a time. */
export const readStats = Effect.fnUntraced(function* (store: Store, since = 0): Effect.fn.Return<Stats, JournalError> {
  const { add, result } = countStats()
  let last = { request: firstIdAt(since), seq: 0 }
  for (;;) {
    const page = yield* store.query<typeof last & { lines: string }>(NEXT_PAGE, [last.request, last.seq])
    for (const record of page.flatMap(recordsOf)) add(record)
    if (page.length < PAGE) return result()
    last = page.at(-1) ?? last
  }
})
