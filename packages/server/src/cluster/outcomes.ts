// Waiting for requests that any daemon may be running. The wait outlasts a failover, and the database being away.
import type { RequestResult } from "@village/core/requests/result"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import * as Schedule from "effect/Schedule"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { Unavailable } from "@village/store/postgres/failure"
import { findRequest } from "@village/store/journal/requests"
import { endedAmong } from "@village/store/postgres/cluster"
import { inBackground } from "@village/runtime/requests/background"
import { deleted } from "@village/runtime/requests/remote"
import type { Bus } from "./bus.ts"

const LOOK_MS = 1000

const outlastingOutages = <A>(work: Effect.Effect<A, JournalError>): Effect.Effect<A, JournalError> =>
  Effect.retry(work, { schedule: Schedule.spaced(LOOK_MS), while: (error) => error instanceof Unavailable })

export type OutcomeOf = (request: string) => Effect.Effect<RequestResult, JournalError>

export const watchOutcomes = Effect.fnUntraced(function* (
  store: Store,
  bus: Bus,
): Effect.fn.Return<OutcomeOf, never, Scope.Scope> {
  const awaited = new Map<string, Deferred.Deferred<void>>()
  function wake(request: string): void {
    const news = awaited.get(request)
    awaited.delete(request)
    if (news) Deferred.doneUnsafe(news, Exit.void)
  }
  bus.hear((note) => note.kind === "ended" && wake(note.request))

  // One query finds all those whose notes were lost.
  const look = Effect.gen(function* () {
    if (awaited.size === 0) return
    for (const { id } of yield* endedAmong(store, [...awaited.keys()])) wake(id)
  })
  yield* inBackground(LOOK_MS, Effect.ignore(look))

  return Effect.fnUntraced(function* (request) {
    for (;;) {
      const news = awaited.get(request) ?? Deferred.makeUnsafe<void>()
      awaited.set(request, news)
      const stored = yield* outlastingOutages(findRequest(store, request))
      if (!stored) return yield* deleted(request)
      if (stored.result) return stored.result
      yield* Deferred.await(news)
    }
  })
})
