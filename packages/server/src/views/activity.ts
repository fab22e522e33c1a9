// What is going on at this moment. It is read from the journal, so the work of other processes shows too.
import { hash } from "node:crypto"
import type { EventRecord } from "@village/core/events/event"
import { limits } from "@village/core/limits"
import { timelineOf } from "@village/core/trace/timeline"
import { traceOf } from "@village/core/trace/trace"
import { WORK_EVENTS, workingIn } from "@village/core/trace/working"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import { listQuestions } from "@village/store/journal/questions"
import type { Activity } from "./bodies.ts"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { readEvents } from "@village/store/journal/steps"

const UNFINISHED = `SELECT id, owner FROM requests WHERE n IN (SELECT n FROM requests WHERE result IS NULL)
  ORDER BY n LIMIT ${limits.watchedRequests}`

const revisionOf = Function.memoize(({ files }: Workspace) => hash("sha256", JSON.stringify(files)).slice(0, 16))

/** What is known of a running request, up to the event `after`. */
interface Progress {
  readonly after: number
  readonly events: ReadonlyArray<EventRecord>
  readonly working: Activity["working"]
}

const advance = Effect.fnUntraced(function* (
  store: Store,
  request: string,
  known: Progress = { after: 0, events: [], working: [] },
): Effect.fn.Return<Progress, JournalError> {
  const fresh = yield* readEvents(store, request, { after: known.after })
  if (fresh.length === 0) return known
  const events = [...known.events, ...fresh.filter(({ event }) => WORK_EVENTS.includes(event))]
  const trace = traceOf(events)
  const working = workingIn(trace ? timelineOf(trace) : []).map((member) => ({ request, ...member }))
  return { after: fresh.at(-1)?.seq ?? known.after, events, working }
})

/** Gives the way to take a look, again and again. Each look reads only the events that are new. */
export function watchActivity(store: Store): (workspace: Workspace) => Effect.Effect<Activity, JournalError> {
  let last = new Map<string, Progress>()
  return Effect.fnUntraced(function* (workspace) {
    const [newest] = yield* store.query<{ id: string }>("SELECT id FROM requests ORDER BY id DESC LIMIT 1")
    const unfinished = yield* store.query<{ id: string; owner: string }>(UNFINISHED)
    // A request whose process has died is unfinished, but nobody is working on it.
    const alive = yield* Effect.filter(new Set(unfinished.map(({ owner }) => owner)), store.isAlive)
    const running = new Map<string, Progress>()
    for (const { id, owner } of unfinished)
      if (alive.includes(owner)) running.set(id, yield* advance(store, id, last.get(id)))
    last = running
    return {
      revision: revisionOf(workspace),
      latest: newest?.id,
      running: [...running.keys()],
      working: [...running.values()].flatMap(({ working }) => working),
      approvals: (yield* listQuestions(store)).map(({ id }) => id),
    }
  })
}
