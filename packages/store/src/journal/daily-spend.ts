// What each process has spent of a day's tokens. Its row for the day holds all of its share, and a second row, under
// "DAY reserved", says how much of that is only reserved. A batch's limit in dollars is shared in the same way, with
// the batch's key in place of the day, and a caller's day under "DAY caller ID".
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Table, write, type Writing } from "./sql.ts"

export const dailySpendTable: Table = {
  name: "daily_spend",
  create: `
    CREATE TABLE daily_spend (
      day TEXT NOT NULL, owner TEXT NOT NULL, tokens DOUBLE PRECISION NOT NULL, version BIGINT NOT NULL,
      PRIMARY KEY (day, owner)
    );`,
  deletedWith: {},
}

export interface Share {
  readonly spent: number
  readonly reserved: number
  /** Writes can overtake each other, and a share with a lower version never replaces one with a higher. */
  readonly version: number
}

export interface OtherShares {
  /** Spent and reserved. */
  readonly total: number
  readonly reservations: ReadonlyArray<{ readonly owner: string; readonly tokens: number }>
}

const reservedOn = (day: string): string => `${day} reserved`

export const writeShare = (writer: Writing, owner: string, day: string, { spent, reserved, version }: Share): void =>
  write(
    writer,
    `INSERT INTO daily_spend VALUES (?, ?, ?, ?), (?, ?, ?, ?) ON CONFLICT (day, owner)
     DO UPDATE SET tokens = excluded.tokens, version = excluded.version WHERE excluded.version > daily_spend.version`,
    [day, owner, spent + reserved, version, reservedOn(day), owner, reserved, version],
  )

/** One statement reads both, so that they are of the same moment. */
export const readOtherShares = (store: Store, day: string): Effect.Effect<OtherShares, JournalError> =>
  Effect.map(
    query<OtherShares["reservations"][number]>(
      store,
      `SELECT '' AS owner, coalesce(sum(tokens), 0) AS tokens FROM daily_spend WHERE day = ? AND owner <> ?
       UNION ALL SELECT owner, tokens FROM daily_spend WHERE day = ? AND owner <> ? AND tokens > 0`,
      [day, store.owner, reservedOn(day), store.owner],
    ),
    (rows) => ({
      total: rows.find(({ owner }) => owner === "")?.tokens ?? 0,
      reservations: rows.filter(({ owner }) => owner !== ""),
    }),
  )

export const deleteSpendBefore = (store: Store, day: string): Effect.Effect<void, JournalError> =>
  query(store, "DELETE FROM daily_spend WHERE day < ?", [day])
