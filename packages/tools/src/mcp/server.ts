import type { Workspace } from "@village/core/workspace/workspace"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import type { Connection } from "./connection.ts"
import { McpFailure } from "./failure.ts"
import type { ServerSettings } from "./settings.ts"

/** After a failed start, turns go on without the server for this long, in place of each waiting for another. */
const RETRY_AFTER = "10 seconds"

/** A server that all conversations share. It starts on first use, and again on the first use after it has died. */
export interface Server {
  readonly settings: ServerSettings
  readonly catalogue: Connection["catalogue"]
  /** How many times it has said that its tools have changed. */
  readonly changes: () => number
  readonly call: Connection["call"]
  readonly stop: Effect.Effect<void>
}

interface Instance {
  readonly ready: Deferred.Deferred<Connection, McpFailure>
  readonly fiber: Fiber.Fiber<void>
}

export function makeServer(settings: ServerSettings, workspace: Workspace, scope: Scope.Scope): Server {
  let instance: Instance | undefined
  let changes = 0

  const runInstance = Effect.fnUntraced(function* (ready: Instance["ready"]) {
    const { connect } = yield* Effect.promise(() => import("./connection.ts"))
    const connection = yield* connect(settings, workspace, () => changes++)
    yield* Deferred.succeed(ready, connection)
    yield* connection.closed
    forget(ready)
  }, Effect.scoped)

  function forget(ready: Instance["ready"]): void {
    if (instance?.ready === ready) instance = undefined
  }

  // The server belongs to the village's scope, so cancelling the request that started it does not end it for others.
  function begin(): Instance {
    const ready = Deferred.makeUnsafe<Connection, McpFailure>()
    const fiber = runInstance(ready).pipe(
      Effect.catch((failure) => Effect.andThen(Deferred.fail(ready, failure), Effect.sleep(RETRY_AFTER))),
      Effect.onExit(() => Effect.sync(() => forget(ready))),
      Effect.ensuring(Deferred.fail(ready, new McpFailure({ message: "it was stopped" }))),
      Effect.runFork,
      Fiber.runIn(scope),
    )
    return { ready, fiber }
  }

  const use = <A>(work: (connection: Connection) => Effect.Effect<A, McpFailure>) =>
    Effect.suspend(() => {
      const { ready, fiber } = (instance ??= begin())
      return Deferred.await(ready).pipe(
        Effect.flatMap((connection) =>
          Effect.tapError(work(connection), ({ sessionLost }) => (sessionLost ? Fiber.interrupt(fiber) : Effect.void)),
        ),
      )
    }).pipe(Effect.retry({ times: 1, while: ({ sessionLost }) => sessionLost === true }))

  return {
    settings,
    catalogue: use(({ catalogue }) => catalogue),
    changes: () => changes,
    call: (tool, args) => use(({ call }) => call(tool, args)),
    stop: Effect.suspend(() => (instance ? Fiber.interrupt(instance.fiber) : Effect.void)),
  }
}
