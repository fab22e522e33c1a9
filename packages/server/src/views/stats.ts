import { firstIdAt } from "@village/core/requests/request-id"
import { countStats, type Stats } from "@village/core/stats/stats"
import type { JudgeWeek } from "@village/core/stats/judge-week"
import { WeekCounter } from "@village/core/stats/weeks"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { forEachRoute } from "@village/store/journal/judge-calls"
import { readOutlines } from "@village/store/journal/lessons"
import { forEachEvent } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"

/** Of the requests that arrived from the time `since` on. `weeks` is absent if no judge has decided anything. */
export const readStats = Effect.fnUntraced(function* (
  store: Store,
  since = 0,
): Effect.fn.Return<Stats & { readonly weeks?: ReadonlyArray<JudgeWeek> }, JournalError> {
  const first = firstIdAt(since)
  const outlines = yield* readOutlines(store, first)
  const audits = Map.groupBy(
    outlines.flatMap(({ spent = [] }) => spent),
    ({ request }) => request,
  )
  const { add, result } = countStats()
  yield* forEachEvent(store, first, (record) => {
    add(record)
    if (record.event === "request start") for (const spent of audits.get(record.request) ?? []) add(spent)
  })

  const counter = new WeekCounter()
  yield* forEachRoute(store, first, (time, route) => counter.addRoute(time, route))
  for (const outline of outlines) counter.addLesson(outline)
  const weeks = counter.result()
  return { ...result(), ...(weeks.length > 0 && { weeks }) }
})
