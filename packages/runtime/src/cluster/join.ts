// A daemon's requests when the journal is in PostgreSQL: any daemon takes them, and their conversation's daemon runs them.
import { hostname } from "node:os"
import type { VillageEvent } from "@village/core/events/event"
import type { Invalid } from "@village/core/problems/problem"
import type { Submission } from "@village/core/requests/submission"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { LEASE_MS } from "../journal/postgres/connection.ts"
import { cannotOpen, type Postgres } from "../journal/postgres/database.ts"
import { bePresent } from "../journal/postgres/presence.ts"
import type { Attendant } from "../requests/attendant.ts"
import { inBackground } from "../requests/background.ts"
import { describer } from "../requests/describe.ts"
import { cancelStored, heedCancellations, storedStatus } from "../requests/remote.ts"
import type { Runtime } from "../requests/running.ts"
import type { Requests } from "../requests/submit.ts"
import type { Accepted } from "../requests/village.ts"
import { openBulletin } from "./bulletin.ts"
import { hostConversations, type Mailbox } from "./conversation-entity.ts"
import { makeDispatch } from "./dispatch.ts"
import { CLUSTER } from "./epoch.ts"
import { watchOutcomes } from "./outcomes.ts"
import { Audience, type Relayed, standIn } from "./relay.ts"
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

    const describe = describer(runtime, "daemon", CLUSTER)
    const send = Effect.fnUntraced(function* (submission: Submission, attendant: Attendant, relayed: Relayed) {
      const { stored } = yield* describe(submission, attendant)
      const id = yield* Effect.onError(
        dispatch.send(stored, relayed, () => audience.join(stored, attendant, relayed)),
        () => Effect.sync(() => audience.leave(stored.id)),
      )
      return { id, isOurs: id === stored.id }
    })
    const accepted = (request: string): Accepted => ({ request, result: outcomeOf(request) })
    const withdraw = (id: string) => cancelStored(runtime, id).pipe(Effect.timeout(LEASE_MS), Effect.ignore)
    /** The requests whose callers are waiting here, and would cancel them by leaving. */
    const attended = new Set<string>()

    return {
      submit: (submission, attendant = {}) =>
        Effect.map(send(submission, attendant, attendant.onText ? "preview" : "nothing"), ({ id }) => accepted(id)),
      run: (submission, attendant = {}) =>
        Effect.acquireUseRelease(
          send(submission, attendant, attendant.onText ? "text" : "events"),
          ({ id }) => (attended.add(id), outcomeOf(id)),
          ({ id, isOurs }, { _tag }) => {
            attended.delete(id)
            audience.leave(id)
            return isOurs && _tag === "Failure" ? withdraw(id) : Effect.void
          },
        ),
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
      running: () => mailbox.open.size + attended.difference(mailbox.open).size,
      heldChars: () => host.live.values().reduce((sum, { stored }) => sum + stored.submission.message.length, 0),
    }
  },
  // Effect's cluster logs each retry of an outage to standard output. The daemon says what matters in its own words.
  Effect.provideService(References.MinimumLogLevel, "None"),
  Effect.withTracerEnabled(false),
  Effect.catchDefect(Effect.fail),
  Effect.mapError((error): Invalid => cannotOpen(error)),
)
