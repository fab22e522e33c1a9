// Requests that this process is not running, which it knows only through the journal.
import type { Unanswered } from "@village/core/delivery/delivery"
import type { RequestResult } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { findRequest, type StoredRequest } from "@village/store/journal/requests"
import { readProgress } from "@village/store/journal/steps"
import { addCancellation, listCancellations, removeCancellation } from "@village/store/journal/cancellations"
import { RequestJournal } from "../state/request-journal.ts"
import { inBackground, POLL_MS } from "../state/background.ts"
import { CANCELLED, conclude, resultOf } from "./lifecycle.ts"
import type { Live } from "./registry.ts"
import type { Runtime } from "../state/running.ts"
import type { Accepted, Ended } from "./village.ts"

const journalOf = ({ store, now, log, events }: Runtime, id: string): Effect.Effect<RequestJournal, JournalError> =>
  Effect.map(
    readProgress(store, id),
    (progress) => new RequestJournal(id, store.writer(), now, { log, tell: events.tell }, progress),
  )

export const storedStatus = Effect.fnUntraced(function* (
  runtime: Runtime,
  id: string,
): Effect.fn.Return<RequestResult | undefined, JournalError> {
  const stored = yield* findRequest(runtime.store, id)
  return stored && (stored.result ?? resultOf(stored, (yield* journalOf(runtime, id)).tally))
})

/** Ends a request that nobody is running. */
export const endFromOutside = (
  runtime: Runtime,
  stored: StoredRequest,
  outcome: Unanswered,
): Effect.Effect<RequestResult, JournalError> =>
  journalOf(runtime, stored.id).pipe(
    Effect.flatMap((journal) => conclude(runtime, stored, journal, outcome)),
    Effect.tap(() => Effect.sync(() => runtime.events.changed(stored.id))),
  )

const deleted = (id: string): JournalError => new JournalError({ message: `the request ${id} was deleted` })

/** Waits for a request's result. With `orphaned`, which says what to make of it, only until its process has died. */
export const awaitStored = (
  { store, events }: Runtime,
  id: string,
  orphaned?: (stored: StoredRequest) => Effect.Effect<RequestResult | undefined, JournalError>,
): Effect.Effect<RequestResult, JournalError> =>
  events.until(
    id,
    Effect.gen(function* () {
      const stored = yield* findRequest(store, id)
      if (!stored) return yield* deleted(id)
      if (stored.result || !orphaned || (yield* store.isAlive(stored.owner))) return stored.result
      return yield* orphaned(stored)
    }),
  )

const hasEnded = (result: RequestResult): result is Ended => result.status !== "running"

export function acceptedAs(runtime: Runtime, request: string, result: Accepted["result"]): Accepted {
  function toEnd(seen: RequestResult): Accepted["ended"] {
    if (hasEnded(seen)) return Effect.succeed(seen)
    return seen.error ? new JournalError({ message: seen.error }) : Effect.flatMap(awaitStored(runtime, request), toEnd)
  }
  return { request, result, ended: Effect.flatMap(result, toEnd) }
}

/** Leaves word for the request's process, and ends the request itself if that process is dead. */
export const cancelStored = Effect.fnUntraced(function* (
  runtime: Runtime,
  id: string,
): Effect.fn.Return<RequestResult | undefined, JournalError> {
  const { store } = runtime
  const known = yield* findRequest(store, id)
  if (!known || known.result) return known?.result
  yield* addCancellation(store, id)
  const result = yield* awaitStored(runtime, id, (stored) => endFromOutside(runtime, stored, CANCELLED))
  yield* removeCancellation(store, id)
  return result
})

/** Another process cancels a request of ours by leaving word in the journal. */
export function heedCancellations(
  store: Store,
  live: ReadonlyMap<string, Live>,
): Effect.Effect<void, never, Scope.Scope> {
  const heed = Effect.map(listCancellations(store), (rows) =>
    rows.forEach(({ request }) => live.get(request)?.interrupt()),
  )
  return inBackground(
    POLL_MS,
    Effect.suspend(() => (live.size > 0 ? Effect.ignore(heed) : Effect.void)),
  )
}
