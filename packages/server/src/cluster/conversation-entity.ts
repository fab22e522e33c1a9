// A conversation as an entity. Each request is one persisted message, which is delivered again until it has ended
// or fallen asleep. Another message wakes it.
import { hash } from "node:crypto"
import * as ClusterSchema from "effect/cluster/ClusterSchema"
import * as Entity from "effect/cluster/Entity"
import * as EntityId from "effect/cluster/EntityId"
import * as MessageRetention from "effect/cluster/MessageRetention"
import { RunnerStorage } from "effect/cluster/RunnerStorage"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as RcMap from "effect/RcMap"
import * as Rpc from "effect/rpc/Rpc"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { type Host, takeConversation } from "./lease.ts"
import { Relayed } from "./relay.ts"
import type { Cluster } from "./sharding.ts"

const Run = Rpc.make("Run", { payload: { request: Schema.String, conversation: Schema.String, relayed: Relayed } })

export const ConversationEntity = Entity.make("Conversation", [Run])
  .annotateRpcs(ClusterSchema.Persisted, true)
  .annotateRpcs(ClusterSchema.ClientTracingEnabled, false)

/** A name can be any text, and an entity's id cannot. */
export const entityIdOf = (conversation: string): EntityId.EntityId =>
  EntityId.make(hash("sha256", conversation).slice(0, 32))

const RETAKE = Schedule.spaced(500)

/** The requests whose messages this daemon is handling. */
export type Mailbox = Map<string, Relayed>

const handlers = Effect.fnUntraced(function* (host: Host, open: Mailbox) {
  const { shardId } = yield* Entity.CurrentAddress
  const self = yield* Entity.CurrentRunnerAddress
  const shards = yield* RunnerStorage
  // A daemon that wakes from a pause still believes that it has the lease, and must not depose the one that has.
  const stillOurs = Effect.filterOrFail(
    shards.refresh(self, [shardId], { heartbeat: false }),
    (held) => held.length > 0,
  )
  const leases = yield* RcMap.make({
    lookup: (conversation: string) => Effect.andThen(stillOurs, takeConversation(host, conversation)),
  })

  return ConversationEntity.of({
    Run: ({ payload: { request, conversation, relayed } }) =>
      Effect.sync(() => open.set(request, relayed)).pipe(
        Effect.andThen(RcMap.get(leases, conversation)),
        Effect.flatMap((run) => run(request)),
        Effect.scoped,
        Effect.retry(RETAKE),
        Effect.orDie,
        Effect.ensuring(Effect.sync(() => open.delete(request))),
      ),
  })
})

export const hostConversations = (host: Host, mailbox: Mailbox): Layer.Layer<never, never, Cluster> =>
  Layer.merge(
    ConversationEntity.toLayer(handlers(host, mailbox), { concurrency: "unbounded", mailboxCapacity: "unbounded" }),
    MessageRetention.make({ entity: ConversationEntity, retention: "1 minute" }),
  )
