// A daemon's requests when the journal is in PostgreSQL: any daemon takes them, and their conversation's daemon runs them.
import { hostname } from "node:os"
import type { VillageEvent } from "@village/core/events/event"
import type { Invalid } from "@village/core/problems/problem"
import { charsHeldBy } from "@village/core/requests/submission"
import { wakeDue } from "@village/runtime/requests/claim"
import { storedStatus } from "@village/runtime/requests/follow"
import { answerStored, cancelStored, heedSignals } from "@village/runtime/requests/signals"
import { steerer } from "@village/runtime/requests/steer"
import type { Requests } from "@village/runtime/requests/submit"
import { inBackground } from "@village/runtime/state/background"
import type { Runtime } from "@village/runtime/state/running"
import { DAEMONS } from "@village/store/journal/database"
import { LEASE_MS } from "@village/store/postgres/connection"
import { cannotOpen, type Postgres } from "@village/store/postgres/database"
import { bePresent } from "@village/store/postgres/presence"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Number from "effect/Number"
import * as References from "effect/References"
import type * as Scope from "effect/Scope"
import { openBus } from "./bus.ts"
import { hostConversations, type Mailbox } from "./conversation-entity.ts"
import { makeDispatch } from "./dispatch.ts"
import { openFront } from "./front.ts"
import type { Host } from "./lease.ts"
import { LocalRequesters, standIn } from "./relay.ts"
import { clusterLayer, retire } from "./sharding.ts"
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
    const { store } = runtime
    const self = `${hostname()}-${process.pid}-${store.owner.slice(0, 4)}`
    // While any daemon is there, no command takes the cluster's requests for orphans.
    yield* bePresent(postgres.sql, DAEMONS)
    const bus = yield* openBus(postgres.sql)
    const requesters = new LocalRequesters(bus)
    bus.hear((note) => (note.kind === "left" || note.kind === "woken") && runtime.events.changed(note.request))
    yield* compareWorkspaces(runtime.source, bus, self, announce)

    const mailbox: Mailbox = new Map()
    const host: Host = {
      runtime,
      postgres,
      workspaces: new Map(),
      live: new Map(),
      requesterOf({ id: request, slept, submission }) {
        if (slept) bus.post({ kind: "woken", request })
        if (slept?.isStreamed) bus.post({ kind: "preview", request })
        // One that is resumed before its message has come again is streamed if somebody is watching it.
        const asked = mailbox.get(request) ?? (submission.attended && !slept ? "preview" : "nothing")
        const relayed = asked === "nothing" && slept?.isStreamed ? "preview" : asked
        return { ...requesters.requesterOf?.(request, false), ...standIn(bus, request, relayed) }
      },
      onLeft: (request) => bus.post({ kind: "left", request }),
    }
    const cluster = yield* Layer.build(
      Layer.provideMerge(hostConversations(host, mailbox), clusterLayer(postgres, bus, self, graceSecs)),
    )
    const dispatch = yield* Effect.provideContext(makeDispatch(store), cluster)
    yield* heedSignals(runtime, host.live)
    const isOpen = (id: string): boolean => mailbox.has(id) || host.live.has(id)
    yield* inBackground(LEASE_MS / 2, Effect.ignore(dispatch.redeliver(isOpen)))
    yield* inBackground(
      60_000,
      Effect.sync(() => host.workspaces.clear()),
    )

    const { submit, run, settle, find, taken } = yield* openFront(runtime, dispatch, requesters)
    const othersHere = () => host.live.values().filter(({ stored }) => !taken.has(stored.id))

    return {
      submit,
      run,
      settle,
      find,
      status: (id) => storedStatus(runtime, id),
      cancel: (id) => cancelStored(runtime, id, dispatch.wake),
      steer: steerer(runtime, { origin: "daemon", owner: DAEMONS }, host.live, dispatch.wake),
      takeUp: (id) => Effect.succeed(find(id)),
      answer: (id, answer) => answerStored(runtime, id, answer, dispatch.wake),
      attend(requesterOf) {
        requesters.requesterOf = requesterOf
      },
      wakeDue: wakeDue(runtime, (due) =>
        dispatch.isOurs(due) && !mailbox.has(due.id) ? dispatch.wake(due) : Effect.void,
      ),
      resume: () => Effect.map(dispatch.adopt, (ids) => ids.map(find)),
      passOnOverdue: Effect.void,
      cluster: {
        retire: Effect.provideContext(retire(self), cluster),
      },
      running: () => othersHere().reduce((count) => count + 1, taken.size),
      heldChars: () =>
        Number.sumAll(taken.values()) + Number.sumAll(othersHere().map(({ stored }) => charsHeldBy(stored.submission))),
    }
  },
  // Effect's cluster logs each retry of an outage to standard output. The daemon says what matters in its own words.
  Effect.provideService(References.MinimumLogLevel, "None"),
  Effect.withTracerEnabled(false),
  Effect.catchDefect(Effect.fail),
  Effect.mapError((error): Invalid => cannotOpen(error)),
)
