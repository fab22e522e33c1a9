// What is going on at this moment. It is read from the journal, so the work of other processes shows too.
import { hash } from "node:crypto"
import type { EventRecord } from "@village/core/events/event"
import { limits } from "@village/core/limits"
import type { Invalid } from "@village/core/problems/problem"
import { timelineOf } from "@village/core/trace/timeline"
import { traceOf } from "@village/core/trace/trace"
import { WORK_EVENTS, workingIn } from "@village/core/trace/working"
import type { Workspace } from "@village/core/workspace/workspace"
import { downloadsUnderWay } from "@village/models/embedded/downloads"
import { DAEMONS, type JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { listUnfinished, newestRequestId } from "@village/store/journal/requests"
import { readEvents } from "@village/store/journal/steps"
import { newestApprovals, newestWaits } from "@village/store/journal/waits"
import { workspaceDigest } from "@village/store/journal/workspaces"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Effect from "effect/Effect"
import type { Activity } from "./bodies.ts"

/** What is known of a running request, up to the event `after`. */
interface Watched {
  readonly after: number
  readonly events: ReadonlyArray<EventRecord>
  readonly working: Activity["working"]
}

const advance = Effect.fnUntraced(function* (
  store: Store,
  request: string,
  known: Watched = { after: 0, events: [], working: [] },
): Effect.fn.Return<Watched, JournalError> {
  const fresh = yield* readEvents(store, request, { after: known.after })
  if (fresh.length === 0) return known
  const events = [...known.events, ...fresh.filter(({ event }) => WORK_EVENTS.includes(event))]
  const trace = traceOf(events)
  const working = workingIn(trace ? timelineOf(trace) : []).map((member) => ({ request, ...member }))
  return { after: fresh.at(-1)?.seq ?? known.after, events, working }
})

/** A request that is set aside is not running, and stands still until an item is settled. So it is read once for each. */
function watchAside(store: Store) {
  let last = new Map<string, Activity["working"]>()
  return Effect.fnUntraced(function* (items: ReadonlyArray<{ id: string; request: string }>) {
    const now = new Map<string, Activity["working"]>()
    for (const [request, own] of Map.groupBy(items, (item) => item.request)) {
      const key = own.map(({ id }) => id).join()
      now.set(key, last.get(key) ?? (yield* advance(store, request)).working)
    }
    last = now
    return [...now.values()].flat()
  })
}

/** A broken edit changes nothing that is served, but whoever has the file open must hear of it. */
const revisionOf = ({ files }: Workspace, broken: ReadonlyMap<string, Invalid>): string =>
  hash("sha256", [workspaceDigest(files), ...broken.values().map(({ message }) => message)].join()).slice(0, 16)

/** Makes an effect to poll. Each run reads only the events that are new since the last. */
export function watchActivity(store: Store, source: WorkspaceSource): Effect.Effect<Activity, JournalError> {
  let last = new Map<string, Watched>()
  const lookAside = watchAside(store)
  return Effect.gen(function* () {
    const workspace = yield* source.current
    const revision = revisionOf(workspace, source.broken())
    const latest = yield* newestRequestId(store)
    const unfinished = yield* listUnfinished(store, limits.watchedRequests)
    // A request whose process has died is unfinished, but nobody is working on it.
    const alive = yield* Effect.filter(new Set([DAEMONS, ...unfinished.map(({ owner }) => owner)]), store.isAlive)
    const running = new Map<string, Watched>()
    for (const { id, owner, isAsleep } of unfinished)
      if (alive.includes(isAsleep ? DAEMONS : owner)) running.set(id, yield* advance(store, id, last.get(id)))
    last = running
    const waits = yield* newestWaits(store, limits.watchedRequests)
    const aside = yield* lookAside(waits.filter(({ request }) => !running.has(request)))
    return {
      revision,
      latest,
      running: [...running.keys()],
      working: [
        ...aside.filter(({ id }) => workspace.people.has(id)),
        ...running.values().flatMap(({ working }) => working),
      ],
      approvals: yield* newestApprovals(store, limits.watchedApprovals),
      waiting: waits.map(({ id }) => id),
      downloads: Array.from(downloadsUnderWay.values(), ({ model, bytes, total }) => ({ model, bytes, total })),
    }
  })
}
