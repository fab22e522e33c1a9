// What a conversion works with.
import * as Effect from "effect/Effect"
import type { JournalError, Param } from "../journal/database.ts"
import { marks, query, type Querying, type Table } from "../journal/sql.ts"

/** A database inside the transaction that upgrades it. The writes of a commit that have the same SQL may be run together. */
export interface Upgrading extends Querying {
  /** Makes a table as it is today. */
  readonly create: (table: Table) => Effect.Effect<void, JournalError>
  /** Whether a process has it open. One of today's counts only once the upgrade is over, so that is an older one. */
  readonly isInUse: Effect.Effect<boolean, JournalError>
}

export interface Paged {
  readonly table: string
  /** Columns that tell its rows apart, and have an index. */
  readonly key: ReadonlyArray<string>
  /** SQL for how many bytes converting a row takes into memory. */
  readonly bytes: string
}

/** Some rows of a table, as a condition. */
export interface Page {
  readonly where: string
  readonly params: ReadonlyArray<Param>
  readonly rows: number
}

const PAGE_ROWS = 500
const PAGE_BYTES = 4 << 20

/** Goes through a table in pages that are small enough for memory, whatever the size of the table. */
export const forEachPage = Effect.fnUntraced(function* (
  journal: Upgrading,
  { table, key, bytes }: Paged,
  convert: (page: Page) => Effect.Effect<void, JournalError>,
): Effect.fn.Return<void, JournalError> {
  const columns = key.join()
  const keyIs = (comparison: string): string => `(${columns}) ${comparison} (${marks(key.length)})`
  const keyOf = (row: Record<string, Param>): Array<Param> => key.map((column) => row[column] ?? null)
  for (let last: Array<Param> | undefined; ;) {
    const rows: ReadonlyArray<Record<string, Param>> = yield* query<Record<string, Param>>(
      journal,
      `SELECT ${columns}, ${bytes} AS bytes FROM ${table} ${last ? `WHERE ${keyIs(">")}` : ""}
       ORDER BY ${columns} LIMIT ${PAGE_ROWS}`,
      last,
    )
    if (rows.length === 0) return
    let page = { first: [] as Array<Param>, rows: 0, bytes: 0 }
    for (const row of rows) {
      last = keyOf(row)
      page = { first: page.rows ? page.first : last, rows: page.rows + 1, bytes: page.bytes + Number(row["bytes"]) }
      if (page.bytes < PAGE_BYTES && row !== rows.at(-1)) continue
      yield* convert({ where: `${keyIs(">=")} AND ${keyIs("<=")}`, params: [...page.first, ...last], rows: page.rows })
      page = { first: [], rows: 0, bytes: 0 }
    }
  }
})

/** Fewer rows than this are converted before anybody wonders. */
const QUIET_ROWS = 2000
const QUIET_MS = 1000

/** Gives the way to count rows as done. Each tenth of `total` is told on standard error, unless the upgrade is brief. */
export function showProgress(total: number): (rows: number) => void {
  const began = performance.now()
  let done = 0
  let shown = -1
  function count(rows: number): void {
    done += rows
    const percent = Math.floor((done / total) * 10) * 10
    if (percent === shown || (total < QUIET_ROWS && performance.now() - began < QUIET_MS)) return
    shown = percent
    process.stderr.write(`Upgrading the journal: ${percent}%\n`)
  }
  count(0)
  return count
}
