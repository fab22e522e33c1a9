// A daemon's requests when the journal is in PostgreSQL: any daemon takes them, and their conversation's daemon runs them.
import { hostname } from "node:os"
import type { VillageEvent } from "@village/core/events/event"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Number from "effect/Number"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { LEASE_MS } from "../journal/postgres/connection.ts"
import { cannotOpen, type Postgres } from "../journal/postgres/database.ts"
import { bePresent } from "../journal/postgres/presence.ts"
import type { Attendant } from "../requests/attendant.ts"
import { inBackground } from "../requests/background.ts"
import { cancelStored, heedCancellations, storedStatus } from "../requests/remote.ts"
import type { Runtime } from "../requests/running.ts"
import type { Requests } from "../requests/submit.ts"
import type { Accepted } from "../requests/village.ts"
import { openBulletin } from "./bulletin.ts"
import { hostConversations, type Mailbox } from "./conversation-entity.ts"
import { makeDispatch } from "./dispatch.ts"
import { CLUSTER } from "./epoch.ts"
import { openFront } from "./front.ts"
import { watchOutcomes } from "./outcomes.ts"
import { Audience, standIn } from "./relay.ts"
import { clusterLayer, retire } from "./sharding.ts"
import type { Host } from "./tenure.ts"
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
