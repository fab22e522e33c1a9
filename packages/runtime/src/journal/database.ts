import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

export class JournalError extends Data.TaggedError("JournalError")<{ readonly message: string }> {}

export type Param = string | number | null

export interface Statement {
  readonly sql: string
  readonly params: ReadonlyArray<Param>
}

/** Where the journal is kept. Its SQL has `?` for parameters, and keeps to what SQLite and PostgreSQL both take. */
export interface Database {
  /** One statement, committed at once. */
  readonly query: <Row>(sql: string, params?: ReadonlyArray<Param>) => Effect.Effect<ReadonlyArray<Row>, JournalError>
  /** All or none. Once it returns they survive a crash, and with `sync` a power cut too. */
  readonly commit: (statements: ReadonlyArray<Statement>, sync: boolean) => Effect.Effect<void, JournalError>
  /** This process, as the requests that it runs name it. */
  readonly owner: string
  readonly isAlive: (owner: string) => Effect.Effect<boolean>
}
