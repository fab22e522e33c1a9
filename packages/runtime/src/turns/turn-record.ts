// What the journal, the log and the history keep of a turn.
import type { Delivery, DeliveryEnd } from "@village/core/delivery/delivery"
import { bodyOf, envelope } from "@village/core/delivery/envelope"
import type { TurnStop } from "@village/core/events/event"
import type { Servant } from "@village/core/workspace/workspace"
import type { RunningRequest } from "../state/running.ts"
import { type Turn, workDirOf } from "../state/turn.ts"
import { WorkClock } from "../state/work-clock.ts"
import { addExchange } from "./history.ts"

export function beginTurn(request: RunningRequest, delivery: Delivery, servant: Servant): Turn {
  const { runtime, workspace, journal } = request
  const { step, hop, message } = delivery
  const chars = bodyOf(workspace, message).length
  journal.emit(step, { event: "turn start", agent: servant.id, hop, from: message.from ?? "user", chars })
  return {
    request,
    delivery,
    servant,
    workDir: workDirOf(request, servant),
    incoming: envelope(workspace, message, runtime.now()),
    clock: new WorkClock(runtime.uptime),
    history: [],
    rounds: 0,
    waves: 0,
    tokens: { prompt: 0, cached: 0, total: 0 },
  }
}

function stopOf(end: DeliveryEnd): TurnStop {
  switch (end.status) {
    case "answered":
      return end.cutOff ? "length" : end.outOfRounds ? "max_iterations" : "reply"
    case "transferred":
      return "transfer"
    case "budget_exhausted":
      return "budget"
    case "undecided":
      return "failed"
    default:
      return end.status
  }
}

/** Stores a turn's end and its history entry, with no pause between them, so that they commit together. */
export function endTurn(turn: Turn, end: DeliveryEnd): void {
  const { request, delivery, incoming, history } = turn
  const { journal } = request
  const { step, to: agent, hop } = delivery
  if (end.status !== "cancelled") journal.store(step, "end", end)
  if (end.status === "answered") {
    addExchange(request, delivery, history.at(-1), incoming, end.text)
    const to = delivery.answers === "sender" ? (delivery.message.from ?? "user") : "user"
    journal.emit(step, { event: "reply", agent, to, hop, chars: end.text.length })
  } else if (end.status === "transferred") {
    addExchange(request, delivery, history.at(-1), incoming, `(I handed this over to ${end.next.to}.)`)
    journal.emit(step, { event: "handoff", agent, to: end.next.to, hop: end.next.hop })
  }
  journal.emit(step, { event: "turn", agent, rounds: turn.rounds, stop: stopOf(end), ...turn.tokens })
}
