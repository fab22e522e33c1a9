// How a process comes to own an unfinished request that none is running. Each kind is claimed in its own way, and then
// resume.ts runs them all alike.
//
//   Put aside   It waits for messages, questions or labels. It has no owner and holds nothing, so it is claimed alone.
//   Holding     It sleeps over an approval. Its daemon still owns it, and its whole conversation wakes together.
//   Orphaned    It was awake when its process died. It is taken over with the rest of its conversation.
import { ASIDE, DAEMONS, type JournalError } from "@village/store/journal/database"
import {
  asleepIn,
  findRequest,
  type Origin,
  type StoredRequest,
  takeOver,
  unfinishedElsewhere,
  awakeIn,
} from "@village/store/journal/requests"
import {
  claimAside,
  claimSleepers,
  dueToWake,
  isDue,
  listSleepers,
  releaseSleepers,
  signalsFor,
} from "@village/store/journal/sleep"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Semaphore from "effect/Semaphore"
import type { Requester } from "../state/requester.ts"
import type { Runtime } from "../state/running.ts"
import type { Wake } from "./conversation-order.ts"
import { deadlineOf } from "./lifecycle.ts"
import type { Live, Registry } from "./registry.ts"
import { currentWorkspace, type RestoredWorkspaces, type Resumable, resumeConversation } from "./resume.ts"
import { passOnStranded } from "./steer.ts"

export const hasToolsFor = ({ ownTools }: Runtime, { needs = [] }: Pick<StoredRequest, "needs">): boolean =>
  needs.every((name) => ownTools.includes(name))

/** The requests that hold a conversation in their sleep, once they are this process's. */
const claimHolders = Effect.fnUntraced(function* ({ store }: Runtime, conversation: string) {
  let asleep = yield* asleepIn(store, conversation)
  const other = asleep.find(({ owner }) => owner !== store.owner)?.owner
  if (other !== undefined && !(yield* store.isAlive(other))) {
    yield* claimSleepers(store, conversation, other)
    asleep = yield* asleepIn(store, conversation)
  }
  return asleep.filter(({ owner }) => owner === store.owner)
})

/** Any process can end a request. Only one that has its tools can run it on. */
const claimIfDue = Effect.fnUntraced(function* (runtime: Runtime, stored: StoredRequest) {
  const { store, now } = runtime
  const { id } = stored
  const isOurs =
    hasToolsFor(runtime, stored) || now() >= deadlineOf(stored) || (yield* signalsFor(store, id)).includes("cancel")
  const isClaimed = isOurs && (yield* isDue(store, id, now())) && (yield* claimAside(store, id))
  // It is read again, since another process may have run it on and put it aside once more.
  const claimed = isClaimed ? yield* findRequest(store, id) : undefined
  return claimed ? [{ ...claimed, wasAside: true }] : []
})

/** A `Wake` in this process, which gives the requests that it has set running. `requester` hears of the one that is named. */
export type WakeHere = (
  request: Pick<StoredRequest, "id" | "conversation">,
  requester?: Requester,
) => Effect.Effect<ReadonlyArray<Live>, JournalError>

/** `requesterOf` hears of the requests that are woken with no requester. */
export function waker(
  runtime: Runtime,
  registry: Registry,
  requesterOf: (request: StoredRequest) => Requester,
): WakeHere {
  const { store } = runtime
  const oneAtATime = Semaphore.makeUnsafe(1)
  const wake = Effect.fnUntraced(function* (id: string, conversation: string, requester: Requester | undefined) {
    const named = yield* findRequest(store, id)
    const claimed: ReadonlyArray<Resumable> =
      named?.owner === ASIDE ? yield* claimIfDue(runtime, named) : yield* claimHolders(runtime, conversation)
    const ours = claimed.filter((stored) => !registry.live.has(stored.id) && !store.unstored.failureOf(stored))
    if (ours.length === 0) return []
    const listenerTo = (stored: StoredRequest) => (requester && stored.id === id ? requester : requesterOf(stored))
    return yield* resumeConversation(runtime, registry, ours, listenerTo, yield* currentWorkspace(runtime))
  }, Effect.uninterruptible)
  return ({ id, conversation }, requester) =>
    oneAtATime.withPermit(Effect.suspend(() => wake(id, conversation, requester)))
}

/** Takes up what dead processes left, and gives the requests' ids. A live process's requests are never touched. */
export const resumeOrphans = Effect.fnUntraced(function* (
  runtime: Runtime,
  registry: Registry,
  origin: Origin,
  requesterOf: (request: StoredRequest) => Requester,
  only: ReadonlySet<string> | undefined,
): Effect.fn.Return<ReadonlyArray<string>, JournalError> {
  const { store } = runtime
  if (origin === "direct" && !(yield* store.isAlive(DAEMONS))) {
    for (const { conversation, owner } of yield* listSleepers(store, only))
      yield* releaseSleepers(store, conversation, owner)
  }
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
    if (!left.every((request) => hasToolsFor(runtime, request))) continue
    const owners = left.map(({ owner }) => owner)
    const taken = new Set(yield* takeOver(store, conversation, owners))
    const requests = yield* awakeIn(store, conversation)
    yield* resumeConversation(
      runtime,
      registry,
      requests.filter(({ id }) => taken.has(id)),
      requesterOf,
      workspaces,
    )
    resumed.push(...taken)
  }
  return resumed
})

/** Wakes the sleepers that have cause to go on. One that cannot be read is reported only after the others are woken. */
export const wakeDue = Effect.fnUntraced(function* (
  runtime: Runtime,
  wake: Wake,
): Effect.fn.Return<void, JournalError> {
  const stranded = yield* Effect.exit(passOnStranded(runtime))
  const due = yield* dueToWake(runtime.store, runtime.now())
  const woken = yield* Effect.forEach(due, (request) => Effect.exit(wake(request)))
  yield* Exit.asVoidAll([stranded, ...woken])
})
