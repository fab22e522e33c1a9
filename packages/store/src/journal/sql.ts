// How the tables' modules run SQL. It hangs on symbols, so that to other packages a store has no way to run any.
import type * as Effect from "effect/Effect"
import type { Database, JournalError, Param } from "./database.ts"

export const QUERY = Symbol("query")
export const QUERY_PROMPTLY = Symbol("query promptly")
export const WRITE = Symbol("write")

export interface Querying {
  readonly [QUERY]: Database["query"]
}

export interface Writing {
  readonly [WRITE]: (sql: string, params: ReadonlyArray<Param>) => void
}

/** One statement, committed at once. */
export const query = <Row>(
  store: Querying,
  sql: string,
  params?: ReadonlyArray<Param>,
): Effect.Effect<ReadonlyArray<Row>, JournalError> => store[QUERY]<Row>(sql, params)

/** Queues a statement. Those that are queued without a pause between them commit together. */
export const write = (writer: Writing, sql: string, params: ReadonlyArray<Param> = []): void =>
  writer[WRITE](sql, params)

/** Placeholders for `count` parameters. */
export const marks = (count: number): string => Array.from({ length: count }, () => "?").join(", ")
