// Resuming is running again, with the stored steps answered from the journal and the inboxes as they were. It is the same
// for a request whose process died and for one that slept.
import type { Unanswered } from "@village/core/delivery/delivery"
import type { SteeringMessage } from "@village/core/delivery/steering"
import type { Invalid } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import type { StoredRequest } from "@village/store/journal/requests"
import { signalsFor } from "@village/store/journal/sleep"
import { readSteering } from "@village/store/journal/steering"
import { isUnder, type Progress, readProgress, type StepValues, whyUnreadable } from "@village/store/journal/steps"
import { readWorkspace, workspaceDigest } from "@village/store/journal/workspaces"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import * as Result from "effect/Result"
import type { FormerPlaces } from "../state/conversation.ts"
import { CRASHING, crashesOf, keepsCrashing } from "../state/quarantine.ts"
import type { Requester } from "../state/requester.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"
import { takeMessage } from "../state/steering.ts"
import { CANCELLED, deadlineOf, type Start, startOf, timedOut } from "./lifecycle.ts"
import type { Live, Registry } from "./registry.ts"
import { endFromOutside } from "./signals.ts"

/** The deliveries that were queued or being served: those that had not ended, and nor had any that they served. */
function openDeliveries({ steps }: Progress): Array<StepValues["admitted"]> {
  const ends = new Map(steps.flatMap(({ step, kind, value }) => (kind === "end" ? [[step, value] as const] : [])))
  const isAbandoned = (step: string): boolean =>
    ends.entries().some(([ended, end]) => end.status !== "transferred" && isUnder(step, ended))
  return steps.flatMap(({ step, kind, value }) =>
    kind === "admitted" && !ends.has(step) && !isAbandoned(step) ? [value] : [],
  )
}

/** The step whose wait for a person made a turn step aside, unless the turn had come back. */
function asideFor({ events }: Progress, turn: string): string | undefined {
  const last = events.findLast(({ event, step = "" }) =>
    event === "waiting" ? isUnder(step, turn) : event === "turn resumed" && step === turn,
  )
  return last?.event === "waiting" ? last.step : undefined
}

function formerPlaces(progress: Progress, { tickets }: RunningRequest): FormerPlaces {
  const turns = new Set(progress.events.flatMap(({ event, step }) => (event === "turn start" ? [step] : [])))
  const open = openDeliveries(progress)
  const begun = open.flatMap(({ delivery }) =>
    turns.has(delivery.step) ? { delivery, asideFor: asideFor(progress, delivery.step) } : [],
  )
  return {
    begun: begun.filter((turn) => turn.asideFor === undefined).map(({ delivery }) => delivery),
    aside: begun.filter((turn) => turn.asideFor !== undefined),
    queued: open.filter(({ delivery }) => !turns.has(delivery.step)),
    tickets,
    restored: Deferred.makeUnsafe(),
  }
}

/** `wasAside` is for one that this process has just claimed. */
export type Resumable = StoredRequest & { readonly wasAside?: boolean }

const hadSlept = ({ isAsleep, wasAside }: Resumable): boolean => Boolean(isAsleep || wasAside)

interface Restart extends Required<Start> {
  /** What it ends with, if it was woken only for that. */
  readonly ending: Effect.Effect<Unanswered> | undefined
  /** What its user added while no process was running it. */
  readonly steering: ReadonlyArray<SteeringMessage>
}

/** How long a request that must end is given to be replayed, as when an MCP server is slow to start. */
const REPLAY_MS = 1000

/** A request that slept is replayed before it is stopped, so that each of its open turns ends in the log too. */
function endingOf({ now }: Runtime, stored: StoredRequest, isCancelled: boolean): Restart["ending"] {
  if (!hadSlept(stored)) return undefined
  if (isCancelled) return Effect.interrupt
  return now() >= deadlineOf(stored) ? Effect.succeed(timedOut(stored.submission.timeoutSecs)) : undefined
}

/** Starts one conversation's requests together. */
function relaunch(registry: Registry, starts: ReadonlyArray<Restart>): Array<Live> {
  const resumed = starts.map((start) => {
    start.requester.onResume?.(start.progress.events.at(-1)?.seq ?? 0)
    const live = registry.enrol(start)
    for (const message of start.steering) takeMessage(live.request.journal, message)
    return {
      live,
      id: start.stored.id,
      places: formerPlaces(start.progress, live.request),
      crashes: crashesOf(start.progress),
      ending: start.ending,
    }
  })
  // Those that must end wait for each other, or the first to go would let the next in line begin its turn.
  const stalled = resumed.flatMap(({ live, ending }) => (ending ? [live.request.waiting.windDown()] : []))
  const replayed = Effect.timeoutOption(Effect.all(stalled), REPLAY_MS)
  // The first to find the conversation free brings them all in. Any sooner, and they would stand in the way of requests
  // here that another process, which they wait for, is itself waiting for.
  const outside = [...resumed]
  const stillRunning = () => outside.splice(0).filter(({ id }) => registry.live.has(id))
  return resumed.map(({ live, places, crashes, ending }) => {
    const { conversation, runtime, journal } = live.request
    journal.emit("0", startOf(live.stored))
    live.launch(
      Effect.sync(() => conversation.rejoin(stillRunning().map((each) => [each.id, each.places]))).pipe(
        Effect.andThen(Deferred.await(places.restored)),
        Effect.andThen(runtime.quarantine.enter(live.request, crashes)),
      ),
      ending && Effect.andThen(replayed, ending),
    )
    return live
  })
}

/** By digest. */
export type RestoredWorkspaces = Map<string, Result.Result<Workspace, Invalid>>

const digestOf = Function.memoize(({ files }: Workspace) => workspaceDigest(files))

/** Most often the workspace has not changed while a request waited, and so need not be read again. */
export const currentWorkspace = ({ source }: Runtime): Effect.Effect<RestoredWorkspaces> =>
  Effect.map(source.current, (today) => new Map([[digestOf(today), Result.succeed(today)]]))

/** The workspace that a request began with. It is added to those that are `known`. */
export const workspaceOf = Effect.fnUntraced(function* (
  { store, source }: Runtime,
  { workspace: digest }: StoredRequest,
  known: RestoredWorkspaces,
): Effect.fn.Return<Result.Result<Workspace, Invalid>, JournalError> {
  const workspace = known.get(digest) ?? source.restore(yield* readWorkspace(store, digest))
  known.set(digest, workspace)
  return workspace
})

/** Runs again the unfinished requests of one conversation, which this process now owns. */
export const resumeConversation = Effect.fnUntraced(function* (
  runtime: Runtime,
  registry: Registry,
  requests: ReadonlyArray<Resumable>,
  requesterOf: (request: StoredRequest) => Requester,
  workspaces: RestoredWorkspaces,
): Effect.fn.Return<ReadonlyArray<Live>, JournalError> {
  const { store } = runtime
  const starts: Array<Restart> = []
  for (const stored of requests) {
    const workspace = yield* workspaceOf(runtime, stored, workspaces)
    const signals = yield* signalsFor(store, stored.id)
    const cancelled = signals.includes("cancel")
    if (cancelled && !hadSlept(stored)) yield* endFromOutside(runtime, stored, CANCELLED)
    else if (Result.isFailure(workspace))
      yield* endFromOutside(runtime, stored, { status: "failed", reason: workspace.failure.message })
    else {
      const progress = yield* readProgress(store, stored.id)
      const ending = endingOf(runtime, stored, cancelled)
      const steering = signals.includes("steering") ? yield* readSteering(store, stored.id) : []
      // An unfinished request has a result only if its own row does not decode.
      const damage = stored.result?.error ?? whyUnreadable(progress.steps)
      if (damage) yield* endFromOutside(runtime, stored, { status: "failed", reason: damage })
      else if (yield* keepsCrashing(store, stored, crashesOf(progress)))
        yield* endFromOutside(runtime, stored, CRASHING)
      else
        starts.push({
          stored,
          workspace: workspace.success,
          requester: requesterOf(stored),
          progress,
          ending,
          steering,
        })
    }
  }
  return relaunch(registry, starts)
})
