// The one way that a message reaches an inbox. Hops, cycles, work folders, the budget and the timeout are checked here
// and nowhere else.
import { chatTariff } from "@village/core/budget/price"
import { emptyBudget, exhausted } from "@village/core/budget/budget"
import {
  type Delivery,
  type DeliveryEnd,
  type Outcome,
  type RefusedDelivery,
  type Unanswered,
  waiterOf,
} from "@village/core/delivery/delivery"
import type { Servant } from "@village/core/workspace/workspace"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Ticket } from "../state/conversation.ts"
import type { JournalError } from "@village/store/journal/database"
import { isUnder } from "@village/store/journal/steps"
import { endpointsOf } from "../models/endpoints.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"
import { beginTurn, endTurn } from "../turns/turn-record.ts"
import { deliveryAhead, folderWaiter, holdBehind, releaseFolder } from "./folder-order.ts"

const CANCELLED: Unanswered = { status: "cancelled", reason: "it was cancelled" }

/**
 * Delivers, and waits for the target's reply or for that of whoever it transfers to. The turn runs under the caller's
 * fiber, so interrupting the caller withdraws the message or ends the turn.
 */
export function deliverAndWait(
  request: RunningRequest,
  delivery: Delivery,
  takeTurn = request.runtime.takeTurn,
): Effect.Effect<Outcome, JournalError> {
  const served: Effect.Effect<DeliveryEnd, JournalError> = Effect.suspend(() => {
    const admitted = admit(request, delivery)
    if ("status" in admitted) return Effect.succeed(admitted)
    if ("behind" in admitted) return Effect.andThen(holdBehind(request, delivery, admitted.behind), served)
    return Effect.flatMap(Deferred.await(admitted.called), () => serve(request, delivery, takeTurn))
  })
  const ended = Effect.ensuring(
    served,
    Effect.sync(() => withdraw(request, delivery.step)),
  )
  return Effect.flatMap(ended, (end) =>
    end.status === "transferred" ? deliverAndWait(request, end.next) : Effect.succeed(end),
  )
}

/**
 * Gives the delivery its place in the inbox, or else how it ended, and says the same if asked again, even after a crash.
 * While its work folder is in use, it gives the delivery to wait for.
 */
export function admit(
  request: RunningRequest,
  delivery: Delivery,
): Ticket | DeliveryEnd | { readonly behind: Delivery } {
  const { conversation, journal, tickets } = request
  const { step, to, via } = delivery
  const { from = "user" } = delivery.message
  const known = tickets.get(step) ?? journal.recall(step, "end")
  if (known) return known

  const behind = deliveryAhead(request, delivery)
  const refusal = behind ? folderRefusalOf(request, delivery, behind) : refusalOf(request, delivery)
  if (refusal) {
    const { reason, why, chain = [from, to] } = refusal
    const end: Unanswered = {
      status: reason === "budget" ? "budget_exhausted" : "failed",
      reason: `refused, because ${why}`,
    }
    journal.store(step, "end", end)
    journal.emit(step, { event: "ask refused", agent: from, to, via, reason, chain })
    return end
  }
  if (behind) return { behind }
  const ticket = conversation.enter(delivery)
  request.held.delete(step)
  tickets.set(step, ticket)
  journal.store(step, "admitted", { delivery, place: conversation.nextPlace(request.runtime.now()) })
  return ticket
}

export function withdraw(request: RunningRequest, step: string): void {
  const { conversation, tickets, journal } = request
  const ticket = tickets.get(step)
  tickets.delete(step)
  // A resumed turn can fail before it comes to the deliveries whose places were given back to it.
  if (ticket && journal.isResumed) {
    for (const [below, { delivery }] of tickets)
      if (isUnder(below, step) && delivery.answers === "sender") withdraw(request, below)
  }
  releaseFolder(request, step)
  if (ticket) conversation.leave(ticket)
}

function folderRefusalOf(
  { conversation }: RunningRequest,
  delivery: Delivery,
  behind: Delivery,
): RefusedDelivery | undefined {
  const { to } = delivery
  const waiter = folderWaiter(delivery, behind)
  const chain = waiter === undefined ? undefined : conversation.waits.cycle(waiter, behind.to)
  if (!chain) return undefined
  const why = `${behind.to} is at work in ${to}'s folder, and the wait would be circular (${chain.join(" → ")}).`
  return { reason: "circular", chain, why: `${why} Answer without ${to}.` }
}

function refusalOf(request: RunningRequest, delivery: Delivery): RefusedDelivery | undefined {
  const { workspace, conversation } = request
  const { to, hop } = delivery
  const { maxHops } = workspace.world
  if (hop >= maxHops) {
    return { reason: "hop_limit", why: `the limit of ${maxHops} hops is reached. Answer with what you have.` }
  }
  const waiter = waiterOf(delivery)
  const chain = waiter === undefined ? undefined : conversation.waits.cycle(waiter, to)
  if (chain) {
    return {
      reason: "circular",
      chain,
      why: `the wait would be circular (${chain.join(" → ")}). Answer without ${to}.`,
    }
  }
  const target = servantOf(request, to)
  const objection = request.runtime.hooks.beforeDelivery(request, delivery)
  if (objection) return objection
  const [model] = endpointsOf(workspace, target)
  const empty =
    model &&
    emptyBudget(request.budgets(), { tariff: chatTariff(model), inputTokens: 0, outputTokens: model.maxOutputTokens })
  if (empty) return { reason: "budget", why: exhausted(empty) }
  if (conversation.isFull(to)) return { reason: "inbox_full", why: `${to}'s inbox is full. Try again later.` }
  return undefined
}

/** Targets come from a checked workspace, so a miss is a bug. */
export function servantOf({ workspace }: RunningRequest, id: string): Servant {
  const servant = workspace.servants.get(id)
  if (!servant) throw new Error(`there is no servant ${id}`)
  return servant
}

function serve(
  request: RunningRequest,
  delivery: Delivery,
  takeTurn: Runtime["takeTurn"],
): Effect.Effect<DeliveryEnd, JournalError> {
  const { askTimeoutSecs } = request.workspace.world
  const turn = beginTurn(request, delivery, servantOf(request, delivery.to))
  const timed = request.runtime.within(
    takeTurn(turn),
    () => turn.clock.workedMs >= askTimeoutSecs * 1000,
    () =>
      Effect.succeed<Unanswered>({
        status: "timeout",
        reason: `${delivery.to} timed out after ${askTimeoutSecs} s (askTimeoutSecs)`,
      }),
  )
  return Effect.onExit(timed, (exit) => (endTurn(turn, Exit.isSuccess(exit) ? exit.value : CANCELLED), Effect.void))
}
