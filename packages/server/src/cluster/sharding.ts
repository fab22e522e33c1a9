// Effect's cluster, which does the membership, the placing, the leases and the queue, all in PostgreSQL.
import * as NodeCrypto from "@effect/platform-node/NodeCrypto"
import { LEASE_MS } from "@village/store/postgres/connection"
import type { Postgres } from "@village/store/postgres/database"
import { EntityNotAssignedToRunner } from "effect/cluster/ClusterError"
import type { MessageStorage } from "effect/cluster/MessageStorage"
import * as RunnerAddress from "effect/cluster/RunnerAddress"
import * as RunnerHealth from "effect/cluster/RunnerHealth"
import * as Runners from "effect/cluster/Runners"
import { RunnerStorage } from "effect/cluster/RunnerStorage"
import * as Sharding from "effect/cluster/Sharding"
import * as ShardingConfig from "effect/cluster/ShardingConfig"
import * as Snowflake from "effect/cluster/Snowflake"
import * as SqlMessageStorage from "effect/cluster/SqlMessageStorage"
import * as SqlRunnerStorage from "effect/cluster/SqlRunnerStorage"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type { CodecFor } from "effect/rpc/RpcSerialization"
import * as Schema from "effect/Schema"
import { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"
import type { Bus } from "./bus.ts"

export type Cluster = Sharding.Sharding | MessageStorage | RunnerStorage

/** Only a name: nothing connects to it. */
const addressOf = (daemon: string) => RunnerAddress.make(daemon, 0)

const configFor = (daemon: string, graceSecs: number) =>
  ShardingConfig.layer({
    runnerAddress: Option.some(addressOf(daemon)),
    shardsPerGroup: 120,
    shardLockExpiration: LEASE_MS,
    refreshAssignmentsInterval: 500,
    entityMessagePollInterval: 500,
    entityTerminationTimeout: graceSecs * 1000,
    entityMaxIdleTime: LEASE_MS,
    maxResidentEntities: "unbounded",
    simulateRemoteSerialization: false,
  })

/** Every message is persisted, so all that a daemon must be told is that it has some. */
const runnersOver = (bus: Bus) =>
  Layer.effect(
    Runners.Runners,
    Runners.make({
      codecFor: Schema.toCodecJson as CodecFor,
      notify: ({ address }) =>
        Effect.sync(() => Option.map(address, ({ host }) => bus.post({ kind: "mail", daemon: host }))),
      send: ({ message }) => Effect.fail(new EntityNotAssignedToRunner({ address: message.envelope.address })),
      ping: () => Effect.void,
      onRunnerUnavailable: () => Effect.void,
    }),
  )

/** A daemon that stops renewing its lease drops out by itself, so the only unhealthy ones are those that have retired. */
const healthAsDeclared = Layer.effect(
  RunnerHealth.RunnerHealth,
  RunnerStorage.useSync(({ getRunners }) => ({
    isAlive: ({ host }) =>
      Effect.match(getRunners, {
        onSuccess: (runners) => runners.every(([{ address }, healthy]) => healthy || address.host !== host),
        onFailure: () => true,
      }),
  })),
)

export const retire = (daemon: string): Effect.Effect<void, never, RunnerStorage> =>
  RunnerStorage.use((runners) => runners.setRunnerHealth(addressOf(daemon), false)).pipe(
    Effect.timeout(LEASE_MS / 5),
    Effect.ignore,
  )

const readMail = Effect.fnUntraced(function* (bus: Bus, daemon: string) {
  const { pollStorage } = yield* Sharding.Sharding
  const fork = yield* FiberSet.makeRuntime()
  bus.hear((note) => note.kind === "mail" && note.daemon === daemon && fork(pollStorage))
})

export const clusterLayer = (
  { sql }: Postgres,
  bus: Bus,
  daemon: string,
  graceSecs: number,
): Layer.Layer<Cluster, SqlError> =>
  Layer.effectDiscard(readMail(bus, daemon)).pipe(
    Layer.provideMerge(Sharding.layer),
    Layer.provide([runnersOver(bus), healthAsDeclared]),
    Layer.provideMerge([SqlMessageStorage.layer, SqlRunnerStorage.layer]),
    Layer.provide([
      configFor(daemon, graceSecs),
      Snowflake.layerGenerator,
      NodeCrypto.layerDigest,
      Layer.succeed(SqlClient, sql),
    ]),
  )
