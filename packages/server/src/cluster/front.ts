// Taking requests for the cluster, on behalf of callers who are at this daemon.
import { charsHeldBy, type Submission } from "@village/core/requests/submission"
import { describer } from "@village/runtime/requests/describe"
import { acceptedAs, awaitPause } from "@village/runtime/requests/follow"
import { answerQuestion, mayAnswer } from "@village/runtime/requests/questions"
import { settleItem } from "@village/runtime/requests/settle"
import { cancelStored } from "@village/runtime/requests/signals"
import type { Requests } from "@village/runtime/requests/submit"
import type { Requester } from "@village/runtime/state/requester"
import type { Runtime } from "@village/runtime/state/running"
import { DAEMONS, type JournalError } from "@village/store/journal/database"
import { findRequest, hasWaited, type StoredRequest } from "@village/store/journal/requests"
import { LEASE_MS } from "@village/store/postgres/connection"
import { Unavailable } from "@village/store/postgres/failure"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type { Dispatch } from "./dispatch.ts"
import type { LocalRequesters, Relayed } from "./relay.ts"
import { untilRelayed } from "./until-relayed.ts"

export interface Front extends Pick<Requests, "submit" | "run" | "settle" | "find"> {
  /** The requests that came in here and are running, on any daemon, with the lengths of their messages. */
  readonly taken: ReadonlyMap<string, number>
}

const outlastingOutages = <A>(work: Effect.Effect<A, JournalError>): Effect.Effect<A, JournalError> =>
  Effect.retry(work, { schedule: Schedule.spaced(1000), while: (error) => error instanceof Unavailable })

export const openFront = Effect.fnUntraced(function* (
  runtime: Runtime,
  dispatch: Dispatch,
  requesters: LocalRequesters,
): Effect.fn.Return<Front, never, Scope.Scope> {
  const describe = describer(runtime, "daemon", DAEMONS)
  const fork = yield* FiberSet.makeRuntime()
  const taken = new Map<string, number>()
  const outcomeOf = (request: string) => outlastingOutages(awaitPause(runtime, request))
  const find: Front["find"] = (request) => acceptedAs(runtime, request, outcomeOf(request))

  /** Waits until the request has ended, fallen asleep or been deleted. */
  function untilLeft(request: string): Effect.Effect<StoredRequest | null, JournalError> {
    const look = Effect.gen(function* () {
      const stored = yield* findRequest(runtime.store, request)
      if (stored && !stored.result) return stored.isAsleep ? stored : undefined
      yield* untilRelayed(() => !requesters.isSeated(request))
      // The note that says that it has left may have been lost.
      requesters.leave(request)
      return stored ?? null
    })
    return outlastingOutages(runtime.events.until(request, look))
  }

  /** For a request that has been answered. If no message wakes it now, its daemon finds that it is due. */
  const runOn = Effect.fnUntraced(function* (id: string, requester: Requester = {}, relayed: Relayed = "nothing") {
    const stored = yield* findRequest(runtime.store, id)
    if (stored?.isAsleep && !stored.needs?.length) {
      if (relayed !== "nothing") requesters.seat(id, requester)
      yield* Effect.ignore(dispatch.wake(stored, relayed))
    }
    return find(id)
  })

  const take = Effect.fnUntraced(function* (submission: Submission, requester: Requester, relayed: Relayed) {
    const described = yield* describe(submission, requester)
    const { stored, workspace } = described
    const asker = mayAnswer(workspace, submission)
      ? yield* answerQuestion(runtime, described, submission.to)
      : undefined
    if (asker !== undefined) return { ...(yield* runOn(asker, requester, relayed)), isNew: false }
    const { id } = stored
    const begin = (): void => {
      taken.set(id, charsHeldBy(stored.submission))
      requesters.join(stored, requester, relayed)
    }
    const end = Effect.sync(() => {
      taken.delete(id)
      requesters.leave(id)
    })
    const request = yield* Effect.onError(dispatch.send(described, relayed, begin), () => end)
    if (request !== id) return { ...find(request), isNew: false }
    const left = Fiber.join(
      fork(
        Effect.ensuring(
          untilLeft(id),
          Effect.sync(() => taken.delete(id)),
        ),
      ),
    )
    const result = Effect.flatMap(left, (seen) => (seen?.result ? Effect.succeed(seen.result) : outcomeOf(id)))
    return { ...acceptedAs(runtime, id, result), isNew: true }
  }, Effect.uninterruptible)

  /** One that has waited for a person goes on without its caller. */
  const withdraw = (request: string) =>
    findRequest(runtime.store, request).pipe(
      Effect.flatMap((stored) => (stored && hasWaited(stored) ? Effect.undefined : cancelStored(runtime, request))),
      Effect.timeout(LEASE_MS),
      Effect.ignore,
    )

  return {
    taken,
    find,
    settle: (item, body) => Effect.flatMap(settleItem(runtime, "daemon", item, body), (id) => runOn(id)),
    submit: (submission, requester = {}) => take(submission, requester, requester.onText ? "preview" : "nothing"),
    run: (submission, requester = {}) =>
      Effect.acquireUseRelease(
        take(submission, requester, requester.onText ? "text" : "events"),
        ({ result }) => result,
        ({ request, isNew }, exit) => (isNew && Exit.hasInterrupts(exit) ? withdraw(request) : Effect.void),
      ),
  }
})
