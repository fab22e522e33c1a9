import { makeBudget, type Budget } from "@village/core/budget/budget"
import { localDay } from "@village/core/time/local-day"
import { readOtherShares, storeShare } from "@village/store/journal/daily-spend"
import type { Store } from "@village/store/journal/journal"
import * as Effect from "effect/Effect"

/** Gives the budget of the local day that `now` falls in, which every process on the journal shares. */
export function dailyBudgets(store: Store): (dailyTokenBudget: number, now: number) => Budget {
  let today: { readonly day: string; readonly budget: Budget } | undefined
  let limit = 0

  function open(day: string): Budget {
    let writes = 0
    const reconcile = Effect.gen(function* () {
      yield* storeShare(store, day, { spent: budget.spent, reserved: budget.reserved, version: ++writes })
      const { total, reservations } = yield* readOtherShares(store, day)
      // What a process had reserved when it died stays counted: those calls may well have been billed.
      const live = yield* Effect.filter(reservations, ({ owner }) => store.isAlive(owner))
      budget.limit = limit - total
      budget.reservedElsewhere = live.reduce((sum, { tokens }) => sum + tokens, 0)
    }).pipe(
      // A journal that cannot be written stops the attempt at its next flush, before it is sent.
      Effect.catch(() => Effect.sync(() => void (budget.reservedElsewhere = 0))),
    )
    const budget: Budget = { ...makeBudget("tokens", limit, "dailyTokenBudget"), reconcile }
    return budget
  }

  return (dailyTokenBudget, now) => {
    const day = localDay(now)
    limit = dailyTokenBudget
    if (today?.day !== day) today = { day, budget: open(day) }
    return today.budget
  }
}
