import { makePurse, type Purse } from "@village/core/budget/purse"
import { localDay } from "@village/core/stats/local-day"
import * as Effect from "effect/Effect"
import type { Journal } from "../journal/journal.ts"

/** Gives the purse of the local day that `now` falls in, which every process on the journal shares. */
export function dailyPurses(journal: Journal): (dailyTokenBudget: number, now: number) => Purse {
  let today: { readonly day: string; readonly purse: Purse } | undefined
  let budget = 0

  function open(day: string): Purse {
    let writes = 0
    const reconcile = Effect.gen(function* () {
      // What a process had reserved when it died stays counted: those calls may well have been billed.
      // Attempts' writes can overtake each other, and an older share must not hide a newer one.
      yield* journal.query(
        `INSERT INTO daily_spend VALUES (?, ?, ?, ?) ON CONFLICT (day, owner)
         DO UPDATE SET tokens = excluded.tokens, version = excluded.version WHERE excluded.version > daily_spend.version`,
        [day, journal.owner, purse.spent + purse.reserved, ++writes],
      )
      const [others] = yield* journal.query<{ tokens: number | null }>(
        "SELECT sum(tokens) AS tokens FROM daily_spend WHERE day = ? AND owner <> ?",
        [day, journal.owner],
      )
      purse.limit = budget - (others?.tokens ?? 0)
    }).pipe(
      // A journal that cannot be written stops the attempt at its next flush, before it is sent.
      Effect.ignore,
    )
    const purse: Purse = { ...makePurse("tokens", budget, "dailyTokenBudget"), reconcile }
    return purse
  }

  return (dailyTokenBudget, now) => {
    const day = localDay(now)
    budget = dailyTokenBudget
    if (today?.day !== day) today = { day, purse: open(day) }
    return today.purse
  }
}
