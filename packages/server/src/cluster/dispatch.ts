// Hands requests to the cluster. A request and its message are committed together, so neither is ever without the other.
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { mayBeTurnedAway, type NewRequest, storeIfAllowed, storeRequest } from "@village/store/journal/new-requests"
import {
  lockCaller,
  ownersOutsideCluster,
  type Placed,
  takeIntoCluster,
  unfinishedBefore,
} from "@village/store/postgres/cluster"
import { LEASE_MS } from "@village/store/postgres/connection"
import { failureOf } from "@village/store/postgres/failure"
import { MessageStorage } from "effect/cluster/MessageStorage"
import { Sharding } from "effect/cluster/Sharding"
import * as Effect from "effect/Effect"
import { ConversationEntity, entityIdOf } from "./conversation-entity.ts"
import type { Relayed } from "./relay.ts"
import type { Cluster } from "./sharding.ts"

export interface Dispatch {
  /** Gives the request's id, or that of the one which had its idempotency key first. `onStored` is only for a new one. */
  readonly send: (request: NewRequest, relayed: Relayed, onStored: () => void) => Effect.Effect<string, JournalError>
  /** Takes up the unfinished requests of daemons that were not of the cluster, as in a store that was copied in. */
  readonly adopt: Effect.Effect<ReadonlyArray<string>, JournalError>
  /** Has a request that sleeps woken, by whichever daemon has its conversation. */
  readonly wake: (request: Placed, relayed?: Relayed) => Effect.Effect<void, JournalError>
  /** Whether the request's conversation is this daemon's. */
  readonly isOurs: (request: Placed) => boolean
  /** Has the messages of this daemon's conversations delivered again, if any is for a request that `isOpen` denies. */
  readonly redeliver: (isOpen: (request: string) => boolean) => Effect.Effect<void, JournalError>
}

export const makeDispatch = Effect.fnUntraced(function* (store: Store): Effect.fn.Return<Dispatch, never, Cluster> {
  const storage = yield* MessageStorage
  const sharding = yield* Sharding
  const entity = yield* ConversationEntity.client

  const mail = ({ id: request, conversation }: Placed, relayed: Relayed) =>
    entity(entityIdOf(conversation)).Run({ request, conversation, relayed }, { discard: true })
  // Effect's storage reports a transaction that cannot begin or commit as a defect.
  const atomically = <A>(work: Effect.Effect<A, unknown>): Effect.Effect<A, JournalError> =>
    storage
      .withTransaction(work)
      .pipe(Effect.catchDefect(Effect.fail), Effect.timeout(LEASE_MS), Effect.mapError(failureOf))

  const shardOf = ({ conversation }: Placed) => sharding.getShardId(entityIdOf(conversation), "default")
  const isOurs: Dispatch["isOurs"] = (request) => sharding.hasShardId(shardOf(request))

  const send: Dispatch["send"] = Effect.fnUntraced(function* (request, relayed, onStored) {
    const { stored } = request
    if (request.maxRequests !== undefined) yield* lockCaller(store, stored.submission.caller!)
    const id = yield* mayBeTurnedAway(request) ? storeIfAllowed(store, request) : storeRequest(store, request)
    if (id !== stored.id) return id
    yield* mail(stored, relayed)
    onStored()
    return id
  }, atomically)

  const adoptFrom = Effect.fnUntraced(function* (owner: string) {
    const taken = yield* takeIntoCluster(store, owner)
    for (const request of taken) yield* mail(request, "nothing")
    return taken.map(({ id }) => id)
  }, atomically)

  const adopt = Effect.gen(function* () {
    const adopted: Array<string> = []
    for (const owner of yield* ownersOutsideCluster(store))
      if (!(yield* store.isAlive(owner))) adopted.push(...(yield* adoptFrom(owner)))
    return adopted
  })

  // Reading a message hides it for ten minutes, even if the reader was a deposed daemon or never got the answer.
  const redeliver: Dispatch["redeliver"] = Effect.fnUntraced(function* (isOpen) {
    const overdue = yield* unfinishedBefore(store, Date.now() - LEASE_MS / 2)
    const shards = overdue.filter((request) => !isOpen(request.id) && isOurs(request)).map(shardOf)
    if (shards.length > 0) yield* Effect.mapError(storage.resetShards(new Set(shards)), failureOf)
  })

  return { send, adopt, wake: (request, relayed = "nothing") => atomically(mail(request, relayed)), isOurs, redeliver }
})
