// Tells a live process from a dead one. Each holds an advisory lock, which the server drops with its connection.
import type { PgClient } from "@effect/sql-pg/PgClient"
import * as PgConnection from "@effect/sql-pg/PgConnection"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type { SqlError } from "effect/sql/SqlError"
import { LEASE_MS } from "./connection.ts"

const PING_MS = 1000

/**
 * Counts as `name`, which processes can share, until the scope closes, and again whenever the database returns.
 * With `lapses`, a process that is paused for longer than the lease does not count meanwhile.
 */
export const bePresent = Effect.fnUntraced(function* (
  sql: PgClient,
  name: string,
  { lapses = false } = {},
): Effect.fn.Return<void, SqlError, Scope.Scope> {
  const first = Deferred.makeUnsafe<void, SqlError>()
  yield* Effect.gen(function* () {
    const session = yield* PgConnection.make(sql.config)
    yield* session.query(`SET idle_session_timeout = ${lapses ? LEASE_MS : 0}`)
    yield* session.query("SELECT 1 FROM pg_advisory_lock_shared(hashtextextended($1, 0))", [name])
    // Closing the socket would drop the lock too, but perhaps not before the next process looks.
    yield* Effect.addFinalizer(() =>
      session.query("SELECT 1 FROM pg_advisory_unlock_all()").pipe(Effect.timeout(PING_MS), Effect.ignore),
    )
    yield* Deferred.succeed(first, undefined)
    return yield* Effect.forever(Effect.delay(session.query("SELECT 1"), PING_MS))
  }).pipe(
    Effect.scoped,
    Effect.tapError((error) => Deferred.fail(first, error)),
    Effect.retry(Schedule.spaced(PING_MS / 4)),
    Effect.forkScoped,
  )
  yield* Deferred.await(first)
})

/** In doubt, a process is alive. */
export const isPresent = (sql: PgClient, name: string): Effect.Effect<boolean> =>
  Effect.match(sql<{ free: boolean }>`SELECT pg_try_advisory_xact_lock(hashtextextended(${name}, 0)) AS free`, {
    onSuccess: ([row]) => !row?.free,
    onFailure: () => true,
  })
