// Groups the writes of all running requests into as few commits as keep them in order.
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Database, JournalError, Statement } from "./database.ts"
import { COMMIT, QUERY, QUERY_PROMPTLY, type Querying, WRITE, type Writing } from "./sql.ts"
import { keepUnstored, type Unstored } from "./unstored.ts"

/** Far longer than a commit takes, unless another process is keeping it waiting. */
const PROMPT_MS = 250

/** One request's writes. After one fails no later one is stored, so what the journal holds is always a prefix. */
export interface Writer extends Writing {
  /** Calls `queue` just before the next commit, so that what has gathered by then can go in as one statement. */
  readonly lastly: (queue: () => void) => void
  /** Waits until what was queued would survive a crash. */
  readonly flush: Effect.Effect<void, JournalError>
  /** Makes what was just queued, and all before it, survive a power cut too by the time that `flush` returns. */
  readonly sync: () => void
}

/** For work that is no part of any request's progress. */
export const KEEPS_NOTHING: Writer = { [WRITE]() {}, lastly() {}, flush: Effect.void, sync() {} }

/** An open journal, to pass to the tables' functions. A read waits for the writes that are queued, and so sees them. */
export interface Store extends Querying, Omit<Database, "query" | "commit"> {
  readonly writer: () => Writer
  /** Goes ahead without the queued writes if they are held up. */
  readonly [QUERY_PROMPTLY]: Database["query"]
  readonly unstored: Unstored
}
export const Store = Context.Service<Store>("village/Store")

/** For those who only look on, and should get an answer even while nothing can be written. */
export const forOnlookers = (store: Store): Store => ({ ...store, [QUERY]: store[QUERY_PROMPTLY] })

interface Group {
  readonly statements: Array<Statement & { readonly by: WriterState }>
  readonly before: Array<() => void>
  /** Unset once it is over. */
  after: Array<() => void> | undefined
  sync: boolean
}

interface WriterState {
  last?: Group | undefined
  failure?: JournalError
}

export const makeStore = Effect.fnUntraced(function* (database: Database): Effect.fn.Return<Store, never, Scope.Scope> {
  const unstored = yield* keepUnstored(database)
  let open: Group | undefined
  let committing: Group | undefined

  function commit(): void {
    if (committing || !open) return
    const group = (committing = open)
    for (const queue of group.before.splice(0)) queue()
    open = undefined
    const statements = group.statements.splice(0).filter(({ by }) => !by.failure)
    const finish = (failure?: JournalError): void => {
      if (failure) for (const { by } of statements) by.failure = failure
      const { after = [] } = group
      committing = group.after = undefined
      if (open) setImmediate(commit)
      for (const wake of after) wake()
    }
    Effect.runFork(
      Effect.match(database.commit(statements, group.sync), { onFailure: finish, onSuccess: () => finish() }),
    )
  }

  function join(): Group {
    if (open) return open
    setImmediate(commit)
    return (open = { statements: [], before: [], after: [], sync: false })
  }

  function whenOver(group: Group | undefined, wake: () => void): void {
    if (group?.after) group.after.push(wake)
    else wake()
  }

  const caughtUp = Effect.callback<void>((resume) => whenOver(open ?? committing, () => resume(Effect.void)))
  yield* Effect.addFinalizer(() => caughtUp)

  function writer(): Writer {
    const state: WriterState = {}
    return {
      [WRITE](sql, params) {
        state.last = join()
        state.last.statements.push({ sql, params, by: state })
      },
      lastly(queue) {
        state.last = join()
        state.last.before.push(queue)
      },
      flush: Effect.callback((resume) =>
        whenOver(state.last, () => resume(state.failure ? Effect.fail(state.failure) : Effect.void)),
      ),
      sync() {
        join().sync = true
      },
    }
  }

  return {
    owner: database.owner,
    file: database.file,
    dataFolder: database.dataFolder,
    // A dead process's requests are free to be taken over only once those that it had failed are stored as failed.
    isAlive: (owner) =>
      Effect.flatMap(database.isAlive(owner), (alive) =>
        alive ? Effect.succeed(true) : Effect.isFailure(unstored.storeFailures),
      ),
    writer,
    unstored,
    [QUERY]: (sql, params) => Effect.flatMap(caughtUp, () => database.query(sql, params)),
    [COMMIT]: (statements) => Effect.flatMap(caughtUp, () => database.commit(statements, false)),
    [QUERY_PROMPTLY]: (sql, params) =>
      Effect.flatMap(Effect.timeoutOption(caughtUp, PROMPT_MS), () => database.query(sql, params)),
  }
})
