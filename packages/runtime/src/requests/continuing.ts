// Which process runs on a request that no process is running, and how a caller follows it from one process to the next.
import { formatProblem } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import { ASIDE, DAEMONS, type JournalError } from "@village/store/journal/database"
import { findRequest, hasWaited, type Origin, type StoredRequest } from "@village/store/journal/requests"
import { dueAside, dueToWake } from "@village/store/journal/sleep"
import * as Effect from "effect/Effect"
import type { Requester } from "../state/requester.ts"
import type { Runtime } from "../state/running.ts"
import { resumeOrphans, type WakeHere } from "./claim.ts"
import { isLookedAfter } from "./conversation-order.ts"
import { acceptedAs, awaitPause, storedStatus } from "./follow.ts"
import { prospectOf } from "./overdue.ts"
import type { Live, Registry } from "./registry.ts"
import type { Accepted, Village } from "./village.ts"

/** Somebody who has sent or answered a request, and waits for what comes of it. */
interface Caller {
  readonly requester: Requester | undefined
}

export interface Continuing extends Pick<Village["Service"], "resume" | "passOnOverdue"> {
  /** For a request that has just been given cause to go on. With `here`, it is not left to a daemon. */
  readonly takeUp: (id: string, requester: Requester | undefined, here: boolean) => Effect.Effect<void, JournalError>
  readonly resultOfLive: (live: Live, caller?: Caller) => Accepted["result"]
  readonly accepted: (id: string, caller?: Caller) => Accepted
}

export function continuing(
  runtime: Runtime,
  registry: Registry,
  origin: Origin,
  wakeHere: WakeHere,
  watcherOf: (request: string) => Requester | undefined,
): Continuing {
  const { store } = runtime

  /** Runs on here a request that sleeps, or whose process has died. */
  const runOn = (stored: StoredRequest, requester: Requester | undefined): Effect.Effect<unknown, JournalError> =>
    stored.isAsleep
      ? wakeHere(stored, requester)
      : resumeOrphans(runtime, registry, origin, () => requester ?? {}, new Set([stored.conversation]))

  const takeUp = Effect.fnUntraced(function* (id: string, requester: Requester | undefined, here: boolean) {
    const stored = yield* findRequest(store, id)
    if (!stored || stored.result) return
    const isFree = stored.owner === ASIDE || stored.owner === store.owner
    const isOursToWake = stored.isAsleep && (origin === "daemon" || (here && isFree))
    if (isOursToWake || !(yield* isLookedAfter(store, stored))) yield* runOn(stored, requester)
  })

  const resultOfLive = (live: Live, caller?: Caller): Effect.Effect<RequestResult, JournalError> =>
    Effect.flatMap(live.result, (result) =>
      live.isAsleep && !result.error ? fromJournal(result.request, caller) : Effect.succeed(result),
    )

  /** A `caller` runs the request on itself, should it come to have no process, as when it was answered just as its own left. */
  const fromJournal = (id: string, caller?: Caller): Effect.Effect<RequestResult, JournalError> =>
    awaitPause(
      runtime,
      id,
      Effect.fnUntraced(function* (stored) {
        // Only what has waited for a person outlives its caller. Any other is left for `village resume`.
        if (!caller || !(hasWaited(stored) || stored.isAsleep)) return yield* storedStatus(runtime, id)
        yield* runOn(stored, caller.requester)
        const live = registry.live.get(id)
        if (live) return yield* resultOfLive(live, caller)
        const isAsItWas = (yield* findRequest(store, id))?.owner === stored.owner
        return isAsItWas ? yield* storedStatus(runtime, id) : undefined
      }),
    )

  function awaitResult(id: string, caller?: Caller): Effect.Effect<RequestResult, JournalError> {
    const live = registry.live.get(id)
    return live ? resultOfLive(live, caller) : fromJournal(id, caller)
  }
  const accepted = (id: string, caller?: Caller): Accepted => acceptedAs(runtime, id, awaitResult(id, caller))

  /** The requests that were put aside and can go on, and that no daemon will see to. */
  const unattended = Effect.gen(function* () {
    if (origin === "daemon") return []
    const left = new Set(
      (yield* store.isAlive(DAEMONS)) ? (yield* dueToWake(store, runtime.now())).map(({ id }) => id) : [],
    )
    return (yield* dueAside(store, runtime.now())).filter(({ id }) => !left.has(id))
  })

  const resume: Village["Service"]["resume"] = Effect.fnUntraced(function* (requester = {}, only) {
    // Somebody is watching a request that is attended, so its text goes on being streamed.
    const requesterOf = ({ id, submission }: StoredRequest) => (submission.attended && watcherOf(id)) || requester
    const resumed = (yield* resumeOrphans(runtime, registry, origin, requesterOf, only)).map((id) => accepted(id))
    for (const due of yield* unattended) {
      if (only?.has(due.conversation) === false) continue
      const [lacked] = (yield* prospectOf(runtime, due.id)).lacked
      if (lacked) requester.onWarning?.(`the request ${due.id} is left as it is: ${formatProblem(lacked)}`)
      else for (const { stored } of yield* wakeHere(due, requester)) resumed.push(accepted(stored.id))
    }
    return resumed
  })

  const passOnOverdue = Effect.gen(function* () {
    for (const due of yield* unattended) {
      const { lacked, onlyPassesToPeople } = yield* prospectOf(runtime, due.id)
      if (onlyPassesToPeople && lacked.length === 0) for (const live of yield* wakeHere(due)) yield* live.result
    }
  })

  return { takeUp, resume, passOnOverdue, resultOfLive, accepted }
}
