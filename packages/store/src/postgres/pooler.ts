// PostgreSQL behind a pooler such as PgBouncer, which refuses settings in the start-up message, or drops them.
import * as PgClient from "@effect/sql-pg/PgClient"
import * as PgConnection from "@effect/sql-pg/PgConnection"
import { type Invalid, invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type { Reactivity } from "effect/reactivity/Reactivity"
import type * as Scope from "effect/Scope"
import * as SqlClient from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"

export type Client = PgClient.PgClient & SqlClient.SqlClient

const WAIT_FOR_A_CONNECTION = "15 seconds"

/** Unprepared, since in transaction mode the next server process would not know a prepared statement. */
const serverProcess = (session: PgConnection.PgConnection): Effect.Effect<unknown, SqlError | Invalid> =>
  session.queryValues("SELECT pg_backend_pid()", [], false).pipe(
    Effect.map((rows) => rows[0]?.[0]),
    Effect.timeoutOrElse({
      duration: WAIT_FOR_A_CONNECTION,
      orElse: () =>
        invalid(
          "The journal's database (VILLAGE_DATABASE_URL) took a connection but answers nothing",
          "If it is behind a pooler, check that the pooler reaches it, and has room for 12 connections from each daemon.",
        ),
    }),
  )

/** Whether `session` goes through a pooler. Fails if that is one which lets sessions share a server process. */
export const isPooled = Effect.fnUntraced(function* (
  session: PgConnection.PgConnection,
): Effect.fn.Return<boolean, SqlError | Invalid, Scope.Scope> {
  const first = yield* serverProcess(session)
  // A pooler greets its clients with a made-up process id.
  if (first === session.processId) return false
  const again = yield* serverProcess(session)
  const another = yield* Effect.flatMap(PgConnection.make(session.config), serverProcess)
  if (again === first && another !== first) return true
  return yield* invalid(
    "VILLAGE_DATABASE_URL leads to a pooler in transaction mode, where Village's locks and LISTEN cannot work",
    "Set `pool_mode = session` for this database, or use the database's own address.",
  )
})

/** The driver has no hook for a new connection, so this client applies the settings each time that it takes one. */
export const withSettings = Effect.fnUntraced(function* (
  pool: Client,
  settings: Readonly<Record<string, string>>,
): Effect.fn.Return<Client, never, Reactivity> {
  const apply = "SELECT set_config(key, value, false) FROM json_each_text($1::text::json)"
  const params = [JSON.stringify(settings)]
  const client = yield* SqlClient.make({
    driver: pool.driver,
    compiler: PgClient.makeCompiler(),
    spanAttributes: [],
    transactionService: pool.transactionService,
    acquirer: Effect.tap(pool.reserve, (connection) => connection.executeRaw(apply, params)),
  })
  const withTransaction: Client["withTransaction"] = (body) =>
    pool.withTransaction(Effect.andThen(pool.unsafe(apply, params), body))
  const { config, poolStats, json, listen, notify, queryTextValues } = pool
  const postgresOnly = { [PgClient.TypeId]: PgClient.TypeId, config, poolStats, json, listen, notify, queryTextValues }
  return Object.assign(client, postgresOnly, { withTransaction }) as Client
})
