import { countStats, type Stats } from "@village/core/stats/stats"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { forEachEvent } from "@village/store/journal/steps"
import { firstIdAt } from "@village/core/requests/request-id"

/** Of the requests that arrived at `since` or later. */
export const readStats = Effect.fnUntraced(function* (store: Store, since = 0): Effect.fn.Return<Stats, JournalError> {
  const { add, result } = countStats()
  yield* forEachEvent(store, firstIdAt(since), add)
  return result()
})
