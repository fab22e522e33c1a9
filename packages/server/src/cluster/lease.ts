// One daemon's spell with a conversation: the ordinary engine, on a journal that only takes writes while it lasts.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { JournalError } from "@village/store/journal/database"
import type { Postgres } from "@village/store/postgres/database"
import { type StoredRequest, unfinishedOf } from "@village/store/journal/requests"
import type { Requester } from "@village/runtime/state/requester"
import { type Live, makeRegistry } from "@village/runtime/requests/registry"
import { type RestoredWorkspaces, resumeConversation } from "@village/runtime/requests/resume"
import type { Runtime } from "@village/runtime/state/running"
import { takeEpoch } from "@village/store/postgres/epochs"

/** What the conversations on one daemon share. */
export interface Host {
  readonly runtime: Runtime
  readonly postgres: Postgres
  readonly workspaces: RestoredWorkspaces
  /** The requests that are running here. */
  readonly live: Map<string, Live>
  readonly requesterOf: (request: StoredRequest) => Requester
}

/** Runs a request to its end. Fails if the conversation was lost first, and must be taken again. */
export type Lease = (request: string) => Effect.Effect<void, JournalError>

export const takeConversation = Effect.fnUntraced(function* (
  host: Host,
  conversation: string,
): Effect.fn.Return<Lease, JournalError, Scope.Scope> {
  let lost: JournalError | undefined
  const store = yield* takeEpoch(host.postgres, conversation, (why) => {
    lost = why
    registry.suspend()
  })
  const runtime = { ...host.runtime, store }
  const registry = yield* makeRegistry(runtime)
  const oneAtATime = Semaphore.makeUnsafe(1)
  const asked = new Set<string>()
  let resumed = false

  // Requests start in the order of their arrival. All that had begun go first and together, as they share the inboxes.
  const startAsked = Effect.gen(function* () {
    const ids = [...asked]
    if (ids.length === 0) return
    const found = yield* unfinishedOf(store, conversation, { ids, begun: !resumed })
    yield* resumeConversation(runtime, registry, found, host.requesterOf, host.workspaces)
    resumed = true
    for (const id of [...ids, ...found.map((stored) => stored.id)]) asked.delete(id)
  })

  return Effect.fnUntraced(function* (request) {
    if (!registry.live.has(request)) asked.add(request)
    yield* oneAtATime.withPermit(startAsked)
    const live = registry.live.get(request)
    if (live) {
      host.live.set(request, live)
      yield* Effect.ensuring(
        live.result,
        Effect.sync(() => host.live.delete(request)),
      )
    }
    if (lost) return yield* lost
  })
})
