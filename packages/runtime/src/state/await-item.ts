// The one way that a request waits for a person: through the journal, so that any process can settle the item, and the
// request can sleep meanwhile.
import type { Settled } from "@village/core/requests/inbox"
import { type JournalError, NEVER } from "@village/store/journal/database"
import { addWait, type Asked, closeWait, expireWait, findWait, type Wait, waitId } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import { leaveNotices } from "./notices.ts"
import type { RunningRequest } from "./running.ts"

export type NewItem = Asked & {
  readonly to: string
  readonly timeoutSecs?: number | undefined
}

/**
 * Puts an item in the inbox, and waits until it is settled or its time is up. `announce` emits its event. The caller
 * stores the settlement as a step, and then closes the item.
 */
export function awaitItem(
  request: RunningRequest,
  step: string,
  { timeoutSecs = Infinity, ...item }: NewItem,
  announce: (id: string) => void,
): Effect.Effect<Settled, JournalError> {
  const { runtime, journal, waiting, conversation, deadline } = request
  const { store, events, now } = runtime
  if (waiting.isWindingDown) return waiting.forEver

  const id = waitId(request.id, step)
  const time = journal.timeOf(step, "waiting") ?? now()
  const expires = Math.min(deadline, Math.ceil(time + timeoutSecs * 1000))
  const wait: Wait = { ...item, id, request: request.id, conversation: conversation.id, time, expires }
  addWait(journal.writer, wait)
  leaveNotices(runtime, journal.writer, request, wait)
  waiting.addItem(wait)
  announce(id)

  // The request's own deadline ends the whole request, and is no settlement.
  const timesOut = expires < deadline ? expires : NEVER
  const look = Effect.gen(function* () {
    if (now() >= timesOut) yield* expireWait(store, id)
    return (yield* findWait(store, id))?.settled
  })
  const idle = (change: Effect.Effect<void>): Effect.Effect<void> =>
    waiting.idle(timesOut === NEVER ? change : Effect.asVoid(Effect.timeoutOption(change, timesOut - now())))
  return Effect.andThen(journal.writer.flush, events.until(request.id, look, idle)).pipe(
    Effect.onInterrupt(() => Effect.sync(() => !journal.suspended && closeWait(journal.writer, id))),
    Effect.ensuring(Effect.sync(() => waiting.removeItem(wait))),
  )
}
