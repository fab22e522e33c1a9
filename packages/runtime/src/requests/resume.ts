// Resuming is running again, with the stored steps answered from the journal and the inboxes as they were.
import type { Invalid } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { FormerPlaces } from "../state/conversation.ts"
import type { JournalError } from "@village/store/journal/database"
import {
  type Origin,
  type StoredRequest,
  takeOver,
  unfinishedElsewhere,
  unfinishedIn,
} from "@village/store/journal/requests"
import { isUnder, type Progress, readProgress, type StepValues, whyUnreadable } from "@village/store/journal/steps"
import { isCancelled } from "@village/store/journal/cancellations"
import { readWorkspace } from "@village/store/journal/workspaces"
import type { Requester } from "../state/requester.ts"
import { CANCELLED, type Start, startOf } from "./lifecycle.ts"
import { CRASHING, crashesOf, keepsCrashing } from "../state/quarantine.ts"
import type { Live, Registry } from "./registry.ts"
import { endFromOutside } from "./remote.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"

/** The deliveries that were queued or being served: those that had not ended, and nor had any that they served. */
function openDeliveries({ steps }: Progress): Array<StepValues["admitted"]> {
  const ends = new Map(steps.flatMap(({ step, kind, value }) => (kind === "end" ? [[step, value] as const] : [])))
  const isAbandoned = (step: string): boolean =>
    ends.entries().some(([ended, end]) => end.status !== "transferred" && isUnder(step, ended))
  return steps.flatMap(({ step, kind, value }) =>
    kind === "admitted" && !ends.has(step) && !isAbandoned(step) ? [value] : [],
  )
}

function formerPlaces(progress: Progress, { tickets }: RunningRequest): FormerPlaces {
  const turns = new Set(progress.events.flatMap(({ event, step }) => (event === "turn start" ? [step] : [])))
  const open = openDeliveries(progress)
  return {
    begun: open.map(({ delivery }) => delivery).filter(({ step }) => turns.has(step)),
    queued: open.filter(({ delivery }) => !turns.has(delivery.step)),
    tickets,
    restored: Deferred.makeUnsafe(),
  }
}

/** Starts one conversation's requests together. */
function relaunch(registry: Registry, starts: ReadonlyArray<Required<Start>>): Array<Live> {
  const resumed = starts.map((start) => {
    const live = registry.enrol(start)
    return {
      live,
      id: start.stored.id,
      places: formerPlaces(start.progress, live.request),
      crashes: crashesOf(start.progress),
    }
  })
  // The first to find the conversation free brings them all in. Any sooner, and they would stand in the way of requests
  // here that another process, which they wait for, is itself waiting for.
  const outside = [...resumed]
  const stillRunning = () => outside.splice(0).filter(({ id }) => registry.live.has(id))
  return resumed.map(({ live, places, crashes }) => {
    const { conversation, runtime, journal } = live.request
    journal.emit("0", startOf(live.stored))
    live.launch(
      Effect.sync(() => conversation.rejoin(stillRunning().map((each) => [each.id, each.places]))).pipe(
        Effect.andThen(Deferred.await(places.restored)),
        Effect.andThen(runtime.quarantine.enter(live.request, crashes)),
      ),
    )
    return live
  })
}

/** By digest. */
export type RestoredWorkspaces = Map<string, Result.Result<Workspace, Invalid>>

/** Runs again the unfinished requests of one conversation, which this process now owns. */
export const resumeConversation = Effect.fnUntraced(function* (
  runtime: Runtime,
  registry: Registry,
  requests: ReadonlyArray<StoredRequest>,
  requesterOf: (request: StoredRequest) => Requester,
  workspaces: RestoredWorkspaces,
): Effect.fn.Return<ReadonlyArray<Live>, JournalError> {
  const { store, source } = runtime
  const starts: Array<Required<Start>> = []
  for (const stored of requests) {
    const workspace: Result.Result<Workspace, Invalid> =
      workspaces.get(stored.workspace) ?? source.restore(yield* readWorkspace(store, stored.workspace))
    workspaces.set(stored.workspace, workspace)
    if (yield* isCancelled(store, stored.id)) yield* endFromOutside(runtime, stored, CANCELLED)
    else if (Result.isFailure(workspace))
      yield* endFromOutside(runtime, stored, { status: "failed", reason: workspace.failure.message })
    else {
      const progress = yield* readProgress(store, stored.id)
      // An unfinished request has a result only if its own row does not decode.
      const damage = stored.result?.error ?? whyUnreadable(progress.steps)
      if (damage) yield* endFromOutside(runtime, stored, { status: "failed", reason: damage })
      else if (yield* keepsCrashing(store, stored, crashesOf(progress)))
        yield* endFromOutside(runtime, stored, CRASHING)
      else starts.push({ stored, workspace: workspace.success, requester: requesterOf(stored), progress })
    }
  }
  return relaunch(registry, starts)
})

/** Takes up what dead processes left, and gives the requests' ids. A live process's requests are never touched. */
export const resumeOrphans = Effect.fnUntraced(function* (
  runtime: Runtime,
  registry: Registry,
  origin: Origin,
  requester: Requester,
  only: ReadonlySet<string> | undefined,
): Effect.fn.Return<ReadonlyArray<string>, JournalError> {
  const { store } = runtime
  const unfinished = yield* unfinishedElsewhere(store, origin)
  const dead = new Set(
    yield* Effect.filter(new Set(unfinished.map(({ owner }) => owner)), (owner) =>
      Effect.map(store.isAlive(owner), (alive) => !alive),
    ),
  )
  const workspaces: RestoredWorkspaces = new Map()
  const resumed: Array<string> = []
  for (const [conversation, left] of Map.groupBy(
    unfinished.filter(({ owner, conversation }) => dead.has(owner) && (only?.has(conversation) ?? true)),
    (row) => row.conversation,
  )) {
    const owners = left.map(({ owner }) => owner)
    const taken = new Set(yield* takeOver(store, conversation, owners))
    const requests = yield* unfinishedIn(store, conversation)
    yield* resumeConversation(
      runtime,
      registry,
      requests.filter(({ id }) => taken.has(id)),
      () => requester,
      workspaces,
    )
    resumed.push(...taken)
  }
  return resumed
})
