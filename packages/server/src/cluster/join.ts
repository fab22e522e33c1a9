// A daemon's requests when the journal is in PostgreSQL: any daemon takes them, and their conversation's daemon runs them.
import { hostname } from "node:os"
import type { VillageEvent } from "@village/core/events/event"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Number from "effect/Number"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { LEASE_MS } from "@village/store/postgres/connection"
import { cannotOpen, type Postgres } from "@village/store/postgres/database"
import { bePresent } from "@village/store/postgres/presence"
import type { Attendant } from "@village/runtime/requests/requester"
import { inBackground } from "@village/runtime/requests/background"
import { cancelStored, heedCancellations, storedStatus } from "@village/runtime/requests/remote"
import type { Runtime } from "@village/runtime/requests/running"
import type { Requests } from "@village/runtime/requests/submit"
import type { Accepted } from "@village/runtime/requests/village"
import { openBulletin } from "./bus.ts"
import { hostConversations, type Mailbox } from "./conversation-entity.ts"
import { makeDispatch } from "./dispatch.ts"
import { CLUSTER } from "./epoch.ts"
import { openFront } from "./front.ts"
import { watchOutcomes } from "./outcomes.ts"
import { Audience, standIn } from "./relay.ts"
import { clusterLayer, retire } from "./sharding.ts"
import type { Host } from "./lease.ts"
import { compareWorkspaces } from "./workspace-check.ts"

export interface JoinOptions {
  /** How long running requests get to finish before their conversation moves to another daemon. */
  readonly graceSecs: number
  /** For what belongs to no request. */
  readonly announce: (event: VillageEvent) => void
}

export const joinCluster = Effect.fnUntraced(
  function* (
    runtime: Runtime,
    postgres: Postgres,
    { graceSecs, announce }: JoinOptions,
  ): Effect.fn.Return<Requests, unknown, Scope.Scope> {
    const { journal } = runtime
    const self = `${hostname()}-${process.pid}-${journal.owner.slice(0, 4)}`
    // While any daemon is there, no command takes the cluster's requests for orphans.
    yield* bePresent(postgres.sql, CLUSTER)
    const bulletin = yield* openBulletin(postgres.sql)
    const audience = new Audience(bulletin)
    const outcomeOf = yield* watchOutcomes(journal, bulletin)
    yield* compareWorkspaces(runtime.source, bulletin, self, announce)

    let warnings: Attendant["onWarning"]
    const mailbox: Mailbox = { open: new Map(), onEnded: (request) => bulletin.post({ kind: "ended", request }) }
    const host: Host = {
      runtime,
      postgres,
      workspaces: new Map(),
      live: new Map(),
      attendantOf: ({ id }) => ({ ...standIn(bulletin, id, mailbox.open.get(id) ?? "nothing"), onWarning: warnings }),
    }
    const cluster = yield* Layer.build(
      Layer.provideMerge(hostConversations(host, mailbox), clusterLayer(postgres, bulletin, self, graceSecs)),
    )
    const dispatch = yield* Effect.provideContext(makeDispatch(journal), cluster)
    yield* heedCancellations(journal, host.live)
    yield* inBackground(LEASE_MS / 2, Effect.ignore(dispatch.redeliver((id) => mailbox.open.has(id))))
    yield* inBackground(
      60_000,
      Effect.sync(() => host.workspaces.clear()),
    )

    const { submit, run, taken } = yield* openFront(runtime, dispatch, audience, outcomeOf)
    const accepted = (request: string): Accepted => ({ request, result: outcomeOf(request) })
    const othersHere = () => host.live.values().filter(({ stored }) => !taken.has(stored.id))

    return {
      submit,
      run,
      find: accepted,
      status: (id) => storedStatus(runtime, id),
      cancel: (id) => cancelStored(runtime, id),
      resume: (attendant) => {
        warnings = attendant?.onWarning
        return Effect.map(dispatch.adopt, (ids) => ids.map(accepted))
      },
      cluster: {
        overhear: (attend) => void (audience.overhearer = attend),
        retire: Effect.provideContext(retire(self), cluster),
      },
      running: () => othersHere().reduce((count) => count + 1, taken.size),
      heldChars: () =>
        Number.sumAll(taken.values()) +
        Number.sumAll(othersHere().map(({ stored }) => stored.submission.message.length)),
    }
  },
  // Effect's cluster logs each retry of an outage to standard output. The daemon says what matters in its own words.
  Effect.provideService(References.MinimumLogLevel, "None"),
  Effect.withTracerEnabled(false),
  Effect.catchDefect(Effect.fail),
  Effect.mapError((error): Invalid => cannotOpen(error)),
)
