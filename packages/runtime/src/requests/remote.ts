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
import { inBackground } from "./background.ts"
import { CANCELLED, conclude, resultOf } from "./lifecycle.ts"
import type { Live } from "./registry.ts"
import { POLL_MS, type Runtime } from "../state/running.ts"

const journalOf = ({ store, now, sinks }: Runtime, id: string): Effect.Effect<RequestJournal, JournalError> =>
  Effect.map(readProgress(store, id), (progress) => new RequestJournal(id, store.writer(), now, sinks, progress))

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
  Effect.flatMap(journalOf(runtime, stored.id), (journal) => conclude(runtime, stored, journal, outcome))

export const deleted = (id: string): JournalError => new JournalError({ message: `the request ${id} was deleted` })

/** Waits for a request's result. `orphaned` says what to make of one whose process has died. */
export const awaitStored = Effect.fnUntraced(function* (
  { store }: Runtime,
  id: string,
  orphaned: (stored: StoredRequest) => Effect.Effect<RequestResult | undefined, JournalError>,
): Effect.fn.Return<RequestResult | undefined, JournalError> {
  for (;;) {
    const stored = yield* findRequest(store, id)
    if (!stored || stored.result) return stored?.result
    if (!(yield* store.isAlive(stored.owner))) return yield* orphaned(stored)
    yield* Effect.sleep(POLL_MS)
  }
})

/** Leaves word for the request's process, and ends the request itself if that process is dead. */
export const cancelStored = Effect.fnUntraced(function* (
  runtime: Runtime,
  id: string,
): Effect.fn.Return<RequestResult | undefined, JournalError> {
  const { store } = runtime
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
