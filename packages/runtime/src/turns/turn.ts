import * as path from "node:path"
import type { CountedCall } from "@village/core/budget/input-bound"
import type { Exchange } from "@village/core/prompt/transcript"
import type { Delivery, DeliveryEnd } from "@village/core/delivery/delivery"
import { bodyOf, envelope } from "@village/core/delivery/envelope"
import type { TurnStop } from "@village/core/events/event"
import type { Servant } from "@village/core/workspace/workspace"
import { addExchange } from "../conversations/history.ts"
import type { RunningRequest } from "../requests/running.ts"
import type { ToolContext } from "../tools/tool.ts"
import { WorkClock } from "./work-clock.ts"

/** One servant at work on one delivery. */
export interface Turn {
  readonly request: RunningRequest
  readonly delivery: Delivery
  readonly servant: Servant
  readonly workDir: string | undefined
  /** The delivery in its envelope. */
  readonly incoming: string
  readonly clock: WorkClock
  history: ReadonlyArray<Exchange>
  rounds: number
  waves: number
  readonly tokens: { prompt: number; cached: number; total: number }
  /** Its last model call whose tokens the host counted. */
  counted?: CountedCall & { readonly model: string }
  /** Set by a transfer that was accepted. */
  transfer?: Delivery
}

/** As much of a turn as its prompt and its tools depend on. `doctor` makes one with no request behind it. */
export interface TurnSetting extends Pick<Turn, "servant" | "workDir"> {
  readonly delivery: Pick<Delivery, "step" | "answers">
  readonly request: Pick<RunningRequest, "workspace" | "requester"> & {
    readonly journal: Pick<RunningRequest["journal"], "append">
  }
}

/** What a tool that works on the village itself gets, beyond what a file tool does. */
export interface TurnCall extends ToolContext {
  readonly turn: Turn
  readonly step: string
}

/** `--work-dir` takes the place of each servant's own. It gives one to the others only where nobody has any. */
export function workDirOf({ workspace, submission }: RunningRequest, servant: Servant): string | undefined {
  if (servant.workDir !== undefined) return submission.workDir ?? path.resolve(workspace.dir, servant.workDir)
  return submission.workDir && workspace.world.agents.every(({ workDir }) => workDir === undefined)
    ? submission.workDir
    : undefined
}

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
