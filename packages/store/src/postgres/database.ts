import { randomUUID } from "node:crypto"
import type * as PgClient from "@effect/sql-pg/PgClient"
import { Invalid, invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import type { Database, JournalError, Param, Statement } from "../journal/database.ts"
import type { Origin } from "../journal/requests.ts"
import { connect } from "./connection.ts"
import { numberParameters, rowFromPostgres, toPostgres } from "./dialect.ts"
import { failureOf, isDeadlock } from "./failure.ts"
import { bePresent, isPresent } from "./presence.ts"
import { migrate } from "./schema.ts"

export interface Postgres extends Database {
  readonly sql: PgClient.PgClient & SqlClient
  /** One transaction in one round trip, which gives the rows of its last statement. */
  readonly batch: <Row>(statements: ReadonlyArray<Statement>) => Effect.Effect<ReadonlyArray<Row>, JournalError>
}

/** A server that takes longer than this over one statement counts as away. */
const PATIENCE_MS = 30_000

export const cannotOpen = (error: unknown): Invalid =>
  error instanceof Invalid ? error : invalid(failureOf(error).message)

function statementsOn(
  sql: Postgres["sql"],
  patienceMs: number,
): { query: Postgres["query"]; commit: Postgres["batch"] } {
  const prepare = (text: string, params: ReadonlyArray<Param> = []) =>
    sql.unsafe(numberParameters(text), params.map(toPostgres))
  const attempt = <Row>(rows: Effect.Effect<ReadonlyArray<object>, unknown>) =>
    rows.pipe(
      Effect.timeout(patienceMs),
      Effect.mapBoth({ onFailure: failureOf, onSuccess: (found) => found.map(rowFromPostgres) as Array<Row> }),
      Effect.withTracerEnabled(false),
    )
  return {
    query: (text, params) => attempt(prepare(text, params)),
    commit: (statements) =>
      sql.batch(statements.map((each) => prepare(each.sql, each.params))).pipe(
        // Two commits can store the same new texts in opposite orders.
        Effect.retry({ while: isDeadlock }),
        Effect.map((all) => all.at(-1) ?? []),
        (rows) => attempt(rows),
      ),
  }
}

/** The journal's database at `url`, which any number of processes on any machines can have open. */
export const openPostgres = Effect.fnUntraced(function* (
  url: string,
  origin: Origin,
): Effect.fn.Return<Postgres, Invalid | SqlError | JournalError, Scope.Scope> {
  const sql = yield* connect(url)
  yield* migrate(sql, statementsOn(sql, Infinity))
  const owner = randomUUID().slice(-12)
  // A command that is suspended keeps its requests, as on SQLite. A daemon's schedules must not wait for it.
  yield* bePresent(sql, owner, { lapses: origin === "daemon" })

  const { query, commit: batch } = statementsOn(sql, PATIENCE_MS)
  return {
    sql,
    batch,
    owner,
    isAlive: (other) => (other === owner ? Effect.succeed(true) : isPresent(sql, other)),
    query,
    // Every commit is synced: the server's crash must lose nothing that this process, which outlives it, has acted on.
    commit: batch,
  }
}, Effect.mapError(cannotOpen))
