// The one way in, and the rest of what can be done with a request from outside.
import type { Invalid } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { JournalError } from "@village/store/journal/database"
import { forOnlookers } from "@village/store/journal/journal"
import { mayBeTurnedAway, storeIfAllowed, writeRequest } from "@village/store/journal/new-requests"
import type { Origin } from "@village/store/journal/requests"
import type { StoredStep } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Requester, RequesterOf } from "../state/requester.ts"
import type { Runtime } from "../state/running.ts"
import { wakeDue, waker } from "./claim.ts"
import { continuing } from "./continuing.ts"
import type { Wake } from "./conversation-order.ts"
import { describer } from "./describe.ts"
import { storedStatus, withItems } from "./follow.ts"
import { resultOf, startOf } from "./lifecycle.ts"
import { answerQuestion, mayAnswer } from "./questions.ts"
import { type Live, makeRegistry } from "./registry.ts"
import { settleItem } from "./settle.ts"
import { answerStored, cancelStored, heedSignals } from "./signals.ts"
import { steerer } from "./steer.ts"
import type { Village } from "./village.ts"

/** The part of a village that a cluster does in its own way. */
export type Requests = Omit<
  Village["Service"],
  "inbox" | "item" | "events" | "announce" | "source" | "store" | "snapshots" | "models"
>

/** A process that has not cancelled its request by then is suspended or stuck. The word that was left for it stands. */
const CANCEL_WAIT_MS = 5000

export const makeRequests = Effect.fnUntraced(function* (
  runtime: Runtime,
  origin: Origin,
): Effect.fn.Return<Requests, never, Scope.Scope> {
  const { store } = runtime
  let requesterOf: RequesterOf | undefined
  const wake: Wake | undefined = origin === "daemon" ? (request) => wakeHere(request) : undefined
  const registry = yield* makeRegistry(runtime, { wake })
  const wakeHere = waker(runtime, registry, ({ id, slept }) => requesterOf?.(id, slept?.isStreamed === true) ?? {})
  const watcherOf = (id: string) => requesterOf?.(id, true)
  const { takeUp, resume, passOnOverdue, resultOfLive, accepted } = continuing(
    runtime,
    registry,
    origin,
    wakeHere,
    watcherOf,
  )
  const onlooker = { ...runtime, store: forOnlookers(store) }
  const describe = describer(runtime, origin, store.owner)

  /** Sets a request running, and tells `started` in the same breath, so that no interruption can fall between. */
  const start = Effect.fnUntraced(function* (
    submission: Submission,
    requester: Requester,
    started: (live: Live) => void,
    steps?: ReadonlyArray<StoredStep>,
  ): Effect.fn.Return<string, Invalid | JournalError> {
    const described = yield* describe(submission, requester)
    const { stored } = described
    const asker = mayAnswer(described.workspace, submission)
      ? yield* answerQuestion(runtime, described, submission.to)
      : undefined
    if (asker !== undefined) return yield* Effect.as(takeUp(asker, requester, true), asker)
    const launch = (isStored: boolean): string => {
      const live = registry.enrol(steps ? { ...described, progress: { events: [], steps } } : described)
      const { journal } = live.request
      if (!isStored) writeRequest(journal.writer, stored, described.files)
      journal.emit("0", startOf(stored))
      started(live)
      live.launch()
      return stored.id
    }
    if (!mayBeTurnedAway(described)) return launch(false)
    const storing = storeIfAllowed(store, described, steps)
    return yield* Effect.uninterruptible(Effect.map(storing, (id) => (id === stored.id ? launch(true) : id)))
  })

  function stop(live: Live): Effect.Effect<RequestResult> {
    live.interrupt()
    return live.result
  }

  yield* heedSignals(runtime, registry.live)

  return {
    submit: Effect.fnUntraced(function* (submission, requester = {}) {
      let stored: Effect.Effect<void, JournalError> = Effect.void
      const id = yield* start(submission, requester, ({ request: { journal } }) => {
        journal.writer.sync()
        stored = journal.writer.flush
      })
      yield* stored
      return accepted(id, { requester })
    }),
    run: (submission, requester = {}, steps) =>
      Effect.suspend(() => {
        let ours: Live | undefined
        return start(submission, { ...requester, keepsAwake: true }, (live) => (ours = live), steps).pipe(
          Effect.flatMap((id) => (ours ? resultOfLive(ours, { requester }) : accepted(id, { requester }).result)),
          Effect.onInterrupt(() => (ours && !ours.request.journal.tally.hasWaited ? stop(ours) : Effect.void)),
        )
      }),
    find: (id) => accepted(id),
    status: (id) =>
      Effect.suspend(() => {
        const live = registry.live.get(id)
        if (!live) return storedStatus(onlooker, id)
        const result = resultOf(live.stored, live.request.journal.tally)
        return live.request.waiting.items.length > 0 ? withItems(onlooker, result) : Effect.succeed(result)
      }),
    cancel: (id) =>
      Effect.suspend(() => {
        const live = registry.live.get(id)
        if (live) return stop(live)
        const unheeded = { duration: CANCEL_WAIT_MS, orElse: () => storedStatus(runtime, id) }
        return Effect.timeoutOrElse(cancelStored(runtime, id, wake, wakeHere), unheeded)
      }),
    steer: steerer(runtime, { origin, owner: store.owner }, registry.live, wake),
    takeUp: (id, requester) => Effect.map(takeUp(id, requester, true), () => accepted(id)),
    settle: Effect.fnUntraced(function* (item, body, requester) {
      const id = yield* settleItem(runtime, origin, item, body)
      yield* takeUp(id, requester, false)
      return accepted(id, { requester })
    }, Effect.uninterruptible),
    answer: (id, answer) => answerStored(runtime, id, answer, wake),
    attend(given) {
      requesterOf = given
    },
    wakeDue: wakeDue(runtime, wakeHere),
    resume,
    passOnOverdue,
    running: () => registry.live.size,
    heldChars: registry.heldChars,
  }
})
