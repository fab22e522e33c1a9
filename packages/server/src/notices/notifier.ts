// Sends the notices that the journal holds, whichever process left them. Each receiver has its own attempts at once, so one
// that hangs holds up no other.
import { audienceOf, receiverKey, receiversOf } from "@village/core/requests/receivers"
import type { Receiver } from "@village/core/world/world"
import { undiciHttp } from "@village/models/http/undici-http"
import type { Village } from "@village/runtime/requests/village"
import { leaveNotices } from "@village/runtime/state/notices"
import type { JournalError } from "@village/store/journal/database"
import {
  claimNotice,
  deleteNotice,
  type Notice,
  passNoticesOn,
  receiversOwed,
  recordAttempt,
  releaseNotices,
  sendersTo,
  UNADDRESSED,
} from "@village/store/journal/notices"
import { findRequest } from "@village/store/journal/requests"
import { environmentNow } from "@village/workspace/environment"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Random from "effect/Random"
import type * as Scope from "effect/Scope"
import { bodyOf, type Miss, post } from "./post.ts"

export interface Notifier {
  /** Begins the attempts that are due. They go on until the scope closes, which waits for none of them. */
  readonly tick: Effect.Effect<void, JournalError>
  readonly idle: Effect.Effect<void>
}

const AT_ONCE = 16
const HOUR_MS = 3_600_000
const RETRIED_FOR_MS = 24 * HOUR_MS
/** A process that has not seen an edit, such as a long batch, goes on leaving notices for the old address. */
const FOLLOW_MOVES_MS = 10_000

/** About a second, doubling up to an hour. Undefined when there is to be no next attempt. */
function nextAttempt({ time, attempts }: Notice, miss: Miss, now: number, chance: number): number | undefined {
  if (miss.isFinal || now - time >= RETRIED_FOR_MS) return undefined
  const pause = Math.min(HOUR_MS, 1000 * 2 ** attempts) * (1 - chance / 4)
  return Math.ceil(now + Math.max(pause, Math.min(HOUR_MS, miss.retryAfterMs ?? 0)))
}

export const openNotifier = Effect.fnUntraced(function* (
  { store, source, announce }: Pick<Village["Service"], "store" | "source" | "announce">,
  warn: (message: string) => void,
): Effect.fn.Return<Notifier, never, Scope.Scope> {
  // Its own connections, apart from the models'.
  const http = yield* undiciHttp
  const fibers = yield* FiberSet.make<void, JournalError>()
  /** By receiver: how many attempts are under way here, and why the last one failed, if it did. */
  const busy = new Map<string, number>()
  const failing = new Map<string, string | undefined>()

  const send = Effect.fnUntraced(function* (notice: Notice): Effect.fn.Return<Miss | undefined, JournalError> {
    const workspace = yield* source.current
    const receiver = receiversOf(workspace.world).find((each) => receiverKey(each) === notice.receiver)
    if (!receiver) return { reason: "the receiver is no longer in world.json" }
    const body = yield* bodyOf(store, notice, receiver)
    const miss =
      body === undefined ? undefined : yield* post(http, environmentNow(workspace.dir), receiver, notice.id, body)
    // The rest of an address may be a secret.
    if (miss && miss.reason !== failing.get(notice.receiver))
      warn(`a notice did not reach ${new URL(receiver.url).origin}: ${miss.reason}. See \`village doctor\`.`)
    failing.set(notice.receiver, miss?.reason)
    return miss
  })

  const attempt = Effect.fnUntraced(function* (notice: Notice) {
    const miss = yield* send(notice)
    const due = miss && nextAttempt(notice, miss, yield* Clock.currentTimeMillis, yield* Random.next)
    yield* recordAttempt(store, notice, miss?.reason, due)
    if (due !== undefined) return
    const outcome = miss ? "given_up" : "delivered"
    announce({ event: "notice", id: notice.id, about: notice.request, outcome, attempts: notice.attempts + 1 })
  })

  const address = Effect.fnUntraced(function* (notice: Notice) {
    const request = yield* findRequest(store, notice.request)
    const writer = store.writer()
    if (request) leaveNotices({ source, now: () => notice.time }, writer, request)
    deleteNotice(writer, notice)
    yield* writer.flush
  })

  const claim = (receiver: string) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => claimNotice(store, receiver, now))

  /** Goes on to the receiver's next notice for as long as one is due. */
  const keepSending = Effect.fnUntraced(function* (first: Notice) {
    const seeTo = first.receiver === UNADDRESSED ? address : attempt
    for (let notice: Notice | undefined = first; notice; notice = yield* claim(first.receiver)) yield* seeTo(notice)
  })

  const busyWith = (receiver: string): number => busy.get(receiver) ?? 0

  const begin = Effect.fnUntraced(function* (receiver: string) {
    while (busyWith(receiver) < AT_ONCE) {
      const notice = yield* claim(receiver)
      if (!notice) return
      busy.set(receiver, busyWith(receiver) + 1)
      const leave = Effect.sync(() => busy.set(receiver, busyWith(receiver) - 1))
      yield* FiberSet.run(fibers, Effect.ensuring(keepSending(notice), leave))
    }
  })

  const freeAbandoned = Effect.fnUntraced(function* (receiver: string) {
    for (const owner of yield* sendersTo(store, receiver)) {
      // One of our own is left claimed if the journal failed during its attempt.
      const isAtWork = owner === store.owner ? busyWith(receiver) > 0 : yield* store.isAlive(owner)
      if (!isAtWork) yield* releaseNotices(store, receiver, owner)
    }
  })

  let followed: { readonly receivers: ReadonlyArray<Receiver>; readonly at: number } | undefined
  /** When an entry's `url` has been edited, what it is still owed goes to the new address. */
  const followMoves = Effect.fnUntraced(function* (owed: ReadonlyArray<string>, now: number) {
    const receivers = receiversOf((yield* source.current).world)
    if (followed?.receivers === receivers && now - followed.at < FOLLOW_MOVES_MS) return
    for (const key of new Set(owed).difference(new Set(receivers.map(receiverKey)))) {
      for (const heir of receivers)
        if (key.startsWith(audienceOf(heir))) yield* passNoticesOn(store, key, receiverKey(heir), heir.on)
    }
    followed = { receivers, at: now }
  })

  const tick = Effect.gen(function* () {
    if (receiversOf(source.latest().world).length === 0) return
    const owed = yield* receiversOwed(store)
    if (owed.length === 0) return
    const now = yield* Clock.currentTimeMillis
    yield* followMoves(
      owed.map(({ receiver }) => receiver),
      now,
    )
    for (const { receiver, due } of owed)
      if (due <= now) yield* Effect.andThen(freeAbandoned(receiver), begin(receiver))
  })

  return { tick, idle: FiberSet.awaitEmpty(fibers) }
})
