// Following a message through judges, transfers and forwards, until its exchange goes into the threads.
import type { Delivery } from "@village/core/delivery/delivery"
import { followRoutes } from "@village/core/delivery/thread"
import { beginsUnnamed } from "@village/core/requests/caller-names"
import type { Routing } from "@village/core/requests/thread"
import { isUnder } from "@village/store/journal/steps"
import type { Handover, OpenExchange } from "../state/open-exchange.ts"
import type { RunningRequest } from "../state/running.ts"

/** The open exchange that a delivery is part of, if any. */
export function exchangeOf({ exchanges }: RunningRequest, { step, via, message }: Delivery): OpenExchange | undefined {
  // A servant's own call begins a new exchange, and the user has only one.
  if (via === "ask" || via === "plan") return exchanges.get(message.from === undefined ? "0" : step)
  // The nearest is the last to have begun.
  return [...exchanges.values()].findLast((open) => step === open.step || isUnder(step, open.step))
}

/** Whether it is known, without reading the journal, that the threads are empty. */
export const hasNoPast = ({ conversation }: RunningRequest): boolean =>
  conversation.spoken !== undefined && !conversation.hasThreads

/**
 * To spare a lone job the rows, the request that begins an unnamed conversation does not store that it found no past. So
 * when it is resumed it reads only what it wrote itself, whatever has been said since. One that has waited goes on later.
 */
export const readsOnlyItsOwn = (request: RunningRequest): boolean =>
  request.journal.isResumed && !request.journal.tally.hasWaited && beginsUnnamed(request, request.conversation.id)

function opened(request: RunningRequest, delivery: Delivery): OpenExchange {
  const { step, to, message } = delivery
  const open = exchangeOf(request, delivery) ?? { request: request.id, step, to, message, handovers: [] }
  request.exchanges.set(open.step, open)
  return open
}

/** Notes what a judge has ruled. From then on a message that comes meanwhile can stay with it. */
export function noteRuling(
  request: RunningRequest,
  call: Delivery,
  ruled: Pick<Handover, "to" | "then" | "repeats" | "read">,
): void {
  const open = opened(request, call)
  open.handovers.push({ kind: "ruling", step: call.step, by: call.to, ...ruled })
  const { delivering } = request.conversation
  // A request that is replayed may be older than the one that is there.
  if (ruled.to.length > 0 && request.id >= (delivering.get(call.to)?.request ?? "")) delivering.set(call.to, open)
}

/** Notes a servant's transfer, or a person's forward. */
export function notePassedOn(request: RunningRequest, delivery: Delivery, next: Delivery): void {
  const kind = next.forwardedBy === delivery.to ? "forward" : "transfer"
  const open = delivery.step === "0" && kind === "forward" ? opened(request, delivery) : exchangeOf(request, delivery)
  open?.handovers.push({ kind, step: delivery.step, by: delivery.to, to: [next.to] })
}

export function close({ exchanges, conversation }: RunningRequest, open: OpenExchange): void {
  exchanges.delete(open.step)
  for (const { by } of open.handovers) if (conversation.delivering.get(by) === open) conversation.delivering.delete(by)
}

/** What each judge has done with the message so far. One that a retry called again counts by its last call. */
export function routingsOf({ handovers }: OpenExchange): Array<Routing> {
  const routings = new Map<string, Routing>()
  for (const ruling of handovers) {
    if (ruling.kind !== "ruling") continue
    const later = handovers.filter(({ step }) => isUnder(step, ruling.step))
    routings.set(ruling.by, { judge: ruling.by, to: ruling.repeats ?? ruling.to, ...followRoutes(ruling, later) })
  }
  return [...routings.values()]
}
