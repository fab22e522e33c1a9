import { makeBudget, type Budget } from "@village/core/budget/budget"
import { localDay } from "@village/core/stats/local-day"
import * as Effect from "effect/Effect"
import type { Store } from "@village/store/journal/journal"

/** One process's reservations, or with an empty `owner`, all the others' shares together. */
interface Share {
  readonly owner: string
  readonly tokens: number | null
}

const sum = (shares: ReadonlyArray<Share>): number => shares.reduce((total, { tokens }) => total + (tokens ?? 0), 0)

/** Gives the budget of the local day that `now` falls in, which every process on the journal shares. */
export function dailyBudgets(store: Store): (dailyTokenBudget: number, now: number) => Budget {
  let today: { readonly day: string; readonly budget: Budget } | undefined
  let limit = 0

  function open(day: string): Budget {
    let writes = 0
    // A process's row for the day holds all of its share. A second row says how much of that is only reserved.
    const reservedKey = `${day} reserved`
    const reconcile = Effect.gen(function* () {
      const version = ++writes
      // Attempts' writes can overtake each other, and an older share must not hide a newer one.
      yield* store.query(
        `INSERT INTO daily_spend VALUES (?, ?, ?, ?), (?, ?, ?, ?) ON CONFLICT (day, owner)
         DO UPDATE SET tokens = excluded.tokens, version = excluded.version WHERE excluded.version > daily_spend.version`,
        [day, store.owner, budget.spent + budget.reserved, version, reservedKey, store.owner, budget.reserved, version],
      )
      const others = yield* store.query<Share>(
        `SELECT '' AS owner, sum(tokens) AS tokens FROM daily_spend WHERE day = ? AND owner <> ?
         UNION ALL SELECT owner, tokens FROM daily_spend WHERE day = ? AND owner <> ? AND tokens > 0`,
        [day, store.owner, reservedKey, store.owner],
      )
      // What a process had reserved when it died stays counted: those calls may well have been billed.
      const live = yield* Effect.filter(
        others.filter(({ owner }) => owner !== ""),
        ({ owner }) => store.isAlive(owner),
      )
      budget.limit = limit - sum(others.filter(({ owner }) => owner === ""))
      budget.reservedElsewhere = sum(live)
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
