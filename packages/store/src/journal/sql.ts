// How the tables' modules run SQL. It hangs on symbols, so that to other packages a store has no way to run any.
import * as Effect from "effect/Effect"
import type { Database, JournalError, Param, Statement } from "./database.ts"

/** What a table's module says of it. tables.ts lists them all. */
export interface Table {
  readonly name: string
  /** Makes it, with its indexes and views. The types are SQLite's. */
  readonly create: string
  /** What only one of the databases takes. It is run after `create`. */
  readonly sqlite?: string
  readonly postgres?: string
  /** The conditions that pick the rows which are deleted with a request, or with a conversation. `?` is its id. */
  readonly deletedWith: { readonly request?: string; readonly conversation?: string }
  /** Once requests have been deleted, removes what only they needed. `today` is the digest of the workspace on the disk. */
  readonly prune?: (store: Querying, today: string) => Effect.Effect<void, JournalError>
}

export const QUERY = Symbol("query")
export const QUERY_PROMPTLY = Symbol("query promptly")
export const COMMIT = Symbol("commit")
export const WRITE = Symbol("write")

export interface Querying {
  readonly [QUERY]: Database["query"]
  readonly [COMMIT]: (statements: ReadonlyArray<Statement>) => Effect.Effect<void, JournalError>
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

/** Gives what `queue` writes, in order. */
export function statementsOf(queue: (writer: Writing) => void): Array<Statement> {
  const statements: Array<Statement> = []
  queue({ [WRITE]: (sql, params) => void statements.push({ sql, params }) })
  return statements
}

/** Commits what `queue` writes, all or none. Unlike a `Writer`'s, these writes join a transaction that the caller is in. */
export const commit = (store: Querying, queue: (writer: Writing) => void): Effect.Effect<void, JournalError> =>
  Effect.suspend(() => store[COMMIT](statementsOf(queue)))

/** A database without the store's queue of writes. */
export const directly = (database: Pick<Database, "query" | "commit">): Querying => ({
  [QUERY]: database.query,
  [COMMIT]: (statements) => database.commit(statements, false),
})

/** Placeholders for `count` parameters. */
export const marks = (count: number): string => Array.from({ length: count }, () => "?").join(", ")
