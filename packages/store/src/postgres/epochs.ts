// A conversation's journal for the daemon that has taken it. Taking it raises its epoch, and every write is conditional on that.
import { startAging } from "@village/core/time/uptime"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { DAEMONS, type JournalError, type Param, type Statement } from "../journal/database.ts"
import { type Store, makeStore } from "../journal/journal.ts"
import { LEASE_MS } from "./connection.ts"
import type { Postgres } from "./database.ts"
import { Unavailable } from "./failure.ts"

const TAKE = `INSERT INTO epochs VALUES (?, nextval('next_epoch'))
  ON CONFLICT (conversation) DO UPDATE SET epoch = nextval('next_epoch') RETURNING epoch`

/**
 * Holds the conversation until the scope closes or the hold is lost: to another daemon, or to doubt about what the
 * database has stored. `onLost` is told before anything fails because of it, and nothing is written afterwards.
 */
export const takeEpoch = Effect.fnUntraced(function* (
  postgres: Postgres,
  conversation: string,
  onLost: (why: JournalError) => void,
): Effect.fn.Return<Store, JournalError, Scope.Scope> {
  let sinceHeld = startAging()
  let lost: JournalError | undefined
  const [taken] = yield* postgres.query<{ epoch: number }>(TAKE, [conversation])
  const key = [conversation, taken?.epoch ?? 0]
  // Epochs come from one sequence, so none is given out again after its row has gone.
  const release = postgres.query("DELETE FROM epochs WHERE conversation = ? AND epoch = ?", key)
  yield* Effect.addFinalizer(() => (lost ? Effect.void : Effect.ignore(release)))

  const attempt = <A>(work: Effect.Effect<A, JournalError>): Effect.Effect<A, JournalError> =>
    Effect.tapError(
      Effect.suspend(() => lost ?? work),
      (error) => Effect.sync(() => !lost && error instanceof Unavailable && onLost((lost = error))),
    )

  const write = <Row>(statements: ReadonlyArray<Statement>): Effect.Effect<ReadonlyArray<Row>, JournalError> =>
    Effect.suspend(() => {
      const sinceSent = startAging()
      const written = postgres.batch<Row>([{ sql: "SELECT hold_epoch(?, ?)", params: key }, ...statements])
      return Effect.map(attempt(written), (rows) => {
        if (sinceSent() < sinceHeld()) sinceHeld = sinceSent
        return rows
      })
    })

  const store = yield* makeStore({
    owner: DAEMONS,
    isAlive: postgres.isAlive,
    commit: write,
    query: <Row>(sql: string, params: ReadonlyArray<Param> = []) =>
      /^\s*SELECT/.test(sql) ? attempt(postgres.query<Row>(sql, params)) : write<Row>([{ sql, params }]),
  })

  // A flush comes before each tool and model call. A process that has been paused since its last write asks again.
  const confirm = Effect.suspend(() => lost ?? (sinceHeld() < LEASE_MS / 4 ? Effect.void : write([])))
  return {
    ...store,
    writer() {
      const writer = store.writer()
      return { ...writer, flush: Effect.andThen(writer.flush, confirm) }
    },
  }
})
