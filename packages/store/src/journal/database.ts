import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

export class JournalError extends Data.TaggedError("JournalError")<{ readonly message: string }> {}

/** An owner that is alive while any daemon is. In a cluster it owns every request that a daemon took. */
export const DAEMONS = "cluster"

/** No process has this name, so its requests are resumed like those of one that has died. */
export const NOBODY = "nobody"

/** Owns the requests that wait for people and hold nothing. Whichever process can run one on takes it. */
export const ASIDE = "aside"

/** The deadline of what has none. */
export const NEVER = Number.MAX_SAFE_INTEGER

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
  /** This machine's `.village/`, for what is deleted with a request and is not in the database. */
  readonly dataFolder?: string | undefined
  /** What a database has to see to itself when it is a file, and not a server. */
  readonly file?: DatabaseFile | undefined
}

export interface DatabaseFile {
  /** Fails once it has been deleted, moved or replaced: it still takes writes then, but no other process finds them. */
  readonly ensureInPlace: Effect.Effect<void, JournalError>
  /** Fails if it is not in place, has been found damaged, or has no room to grow. */
  readonly check: Effect.Effect<void, JournalError>
  /**
   * Takes deleted rows off the disk. Only `thorough` waits long for readers. `quick` does not rewrite a large file, and
   * `log` rewrites none.
   */
  readonly erase: (effort: "log" | "quick" | "thorough") => Effect.Effect<void, JournalError>
  /** A folder for empty files, which a full disk still takes. Each is named for a request that has failed. */
  readonly failedFolder: string
}
