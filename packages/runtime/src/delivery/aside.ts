// Waiting for a person without holding anyone up.
//
// None of the turns above the wait can go on before it is over, so they all step aside at once: they give up their
// servants and their work folders. Each comes back by itself, when the calls that it was waiting for are done. It holds
// nothing while it queues for that, and nor do the turns above it, so coming back cannot deadlock.
import type { Delivery } from "@village/core/delivery/delivery"
import type { Settled } from "@village/core/requests/inbox"
import type { JournalError } from "@village/store/journal/database"
import { writeHasWaited } from "@village/store/journal/sleep"
import { isUnder } from "@village/store/journal/steps"
import { closeWait, waitId } from "@village/store/journal/waits"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { awaitItem, type NewItem } from "../state/await-item.ts"
import type { Ticket } from "../state/conversation.ts"
import type { RunningRequest } from "../state/running.ts"
import type { Turn, TurnCall } from "../state/turn.ts"
import { recordWaiting } from "../threads/record.ts"
import { deliveryAhead, holdBehind, releaseFolder, takeFolder } from "./folder-order.ts"
import { ownToolsNeeded } from "./own-tools.ts"

/** The turns that wait for what happens at `step`, the outermost first. */
export const turnsAbove = ({ tickets }: RunningRequest, step: string): Array<Ticket> =>
  [...tickets.values()]
    .filter(({ delivery }) => isUnder(step, delivery.step))
    .sort((a, b) => a.delivery.step.length - b.delivery.step.length)

/** A turn that has stepped aside is out of its conversation's wait graph, and still must not be asked by those it waits for. */
export function cycleAside(request: RunningRequest, { step, to }: Delivery): ReadonlyArray<string> | undefined {
  if (!request.journal.tally.hasWaited) return undefined
  const above = turnsAbove(request, step).map(({ delivery }) => delivery.to)
  return above.includes(to) ? [...above.slice(-1), ...above.slice(above.indexOf(to))] : undefined
}

/** Whether the turn that waits for a delivery has stepped aside. Its servant is then free, and is held up by nothing. */
export const isSenderAside = (request: RunningRequest, { step }: Delivery): boolean =>
  request.journal.tally.hasWaited && turnsAbove(request, step).at(-1)?.asideFor !== undefined

function stepAside(request: RunningRequest, step: string): void {
  const holding = turnsAbove(request, step).filter(({ asideFor }) => asideFor === undefined)
  // A servant's history must say that the turn waits before the next turn reads it.
  for (const ticket of holding) ticket.onAside?.()
  for (const ticket of holding) request.conversation.stepAside(ticket, step)
  for (const { delivery } of holding) releaseFolder(request, delivery.step)
}

function howOf(settled: Settled) {
  if ("to" in settled) return { how: "forwarded", next: settled.to } as const
  return { how: "timeout" in settled ? "timeout" : "accept" in settled ? "accepted" : "answered" } as const
}

/** Gives what a person made of an item. It is journalled, so nobody is asked twice. */
export function waitForPerson(
  request: RunningRequest,
  step: string,
  item: NewItem & { readonly kind: "message" | "question" | "label" },
): Effect.Effect<Settled, JournalError> {
  const { journal } = request
  const { kind, to } = item
  const id = waitId(request.id, step)
  function begin(): void {
    if (journal.timeOf(step, "waiting") !== undefined) return
    writeHasWaited(journal.writer, request.id, ownToolsNeeded(request, item.kind === "label" ? item.asked.judge : to))
    journal.emit(step, { event: "waiting", agent: item.asked.from, to, kind, id })
    recordWaiting(request, step, kind === "question" ? item.asked : undefined)
    stepAside(request, step)
  }
  const awaited = Effect.suspend(() => awaitItem(request, step, item, begin))
  return Effect.map(journal.once(step, "settled", awaited), (settled) => {
    closeWait(journal.writer, id)
    journal.emit(step, { event: "settled", to, kind, id, ...howOf(settled) })
    return settled
  })
}

/** Waits until a turn has its folder again after these calls, and its servant too if it stepped aside during one. */
export function comeBack(
  { request, delivery, clock }: Turn,
  calls: ReadonlyArray<{ readonly context: TurnCall }>,
): Effect.Effect<void> {
  const { tickets, conversation, journal, waiting } = request
  const ticket = tickets.get(delivery.step)
  const wait = ticket?.asideFor
  // A turn that is replayed passes its earlier rounds without a place.
  if (!ticket || wait === undefined || !calls.some(({ context: { step } }) => step === wait || isUnder(wait, step)))
    return clock.paused(takeFolder(request, delivery))

  const back: Effect.Effect<void> = Effect.suspend(() => {
    const behind = deliveryAhead(request, delivery)
    if (behind) return Effect.andThen(holdBehind(request, delivery, behind), back)
    request.held?.delete(delivery.step)
    conversation.comeBack(ticket)
    return ticket.isCalled ? Effect.void : waiting.idle(Deferred.await(ticket.called))
  })
  const inFolder = Effect.flatMap(back, () => takeFolder(request, delivery))
  return Effect.map(clock.paused(inFolder), () =>
    journal.append(delivery.step, { event: "turn resumed", agent: delivery.to }),
  )
}
