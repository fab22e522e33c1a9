// Groups the writes of all running requests into as few commits as keep them in order.
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Database, JournalError, Param, Statement } from "./database.ts"

/** One request's writes. After one fails no later one is stored, so what the journal holds is always a prefix. */
export interface Writer {
  /** Queues a statement. Those that are queued without a pause between them commit together. */
  readonly write: (sql: string, params?: ReadonlyArray<Param>) => void
  /** Waits until what was queued would survive a crash. */
  readonly flush: Effect.Effect<void, JournalError>
  /** Makes what was just queued, and all before it, survive a power cut too by the time that `flush` returns. */
  readonly sync: () => void
}

export interface Journal extends Omit<Database, "commit"> {
  readonly writer: () => Writer
}

interface Group {
  readonly statements: Array<Statement & { readonly by: WriterState }>
  readonly done: Deferred.Deferred<void>
  sync: boolean
}

interface WriterState {
  last?: Group | undefined
  failure?: JournalError
}

export const makeJournal = Effect.fnUntraced(function* (
  database: Database,
): Effect.fn.Return<Journal, never, Scope.Scope> {
  let open: Group | undefined
  let committing: Group | undefined

  function commit(): void {
    if (committing || !open) return
    const group = (committing = open)
    open = undefined
    const statements = group.statements.splice(0).filter(({ by }) => !by.failure)
    const finish = (failure?: JournalError): void => {
      if (failure) for (const { by } of statements) by.failure = failure
      committing = undefined
      Deferred.doneUnsafe(group.done, Exit.void)
      if (open) setImmediate(commit)
    }
    Effect.runFork(
      Effect.match(database.commit(statements, group.sync), { onFailure: finish, onSuccess: () => finish() }),
    )
  }

  function join(): Group {
    if (open) return open
    setImmediate(commit)
    return (open = { statements: [], done: Deferred.makeUnsafe(), sync: false })
  }

  const committed = (group: Group | undefined): Effect.Effect<void> =>
    group ? Deferred.await(group.done) : Effect.void
  const caughtUp = Effect.suspend(() => committed(open ?? committing))
  yield* Effect.addFinalizer(() => caughtUp)

  function writer(): Writer {
    const state: WriterState = {}
    const verdict = (): Effect.Effect<void, JournalError> => (state.failure ? Effect.fail(state.failure) : Effect.void)
    return {
      write(sql, params = []) {
        state.last = join()
        state.last.statements.push({ sql, params, by: state })
      },
      flush: Effect.suspend(() => Effect.flatMap(committed(state.last), verdict)),
      sync() {
        join().sync = true
      },
    }
  }

  return {
    owner: database.owner,
    isAlive: database.isAlive,
    writer,
    query: (sql, params) => Effect.flatMap(caughtUp, () => database.query(sql, params)),
  }
})
