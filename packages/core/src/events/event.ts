// The one event union. The log, traces, statistics, streams and telemetry are views of it.
// Its fields hold ids, keys and numbers only: there is none in which text could reach a log.
import * as Schema from "effect/Schema"
import type { GateEvent } from "../assessment/gate-verdict.ts"
import type { ReviewEvent } from "../assessment/review-status.ts"
import type { ChatFailure } from "../chat/chat-model.ts"
import type { UndecidedReason } from "../decision/decision-model.ts"
import type { ItemKind } from "../requests/inbox.ts"
import type { FinalStatus, Route } from "../requests/result.ts"

/** A servant's, judge's, model template's or offered tool's id, or `user`. */
type Id = string

export const Via = Schema.Literals(["ask", "plan", "judge", "transfer", "review"])
export type Via = typeof Via.Type
export type RefusalReason = "circular" | "hop_limit" | "budget" | "inbox_full" | "explore_more"
/** `earlier` was allowed before it was asked; `pending` was refused because nobody could answer. */
export const ApprovalAnswer = Schema.Literals(["once", "always", "no", "earlier", "pending"])
export type ApprovalAnswer = typeof ApprovalAnswer.Type
export type TurnStop =
  | "reply"
  | "transfer"
  | "length"
  | "max_iterations"
  | "failed"
  | "budget"
  | "timeout"
  | "cancelled"

/** How a run of a schedule ended. `not_sent`: its first command failed or was cut short, or its request was refused. A run that is `waiting` for a person has a second outcome later. */
export type RunOutcome = FinalStatus | "called_off" | "not_sent" | "waiting"

/** `cost` is in dollars, where prices are set. */
interface Fields {
  /** `caller` is the one whose token sent it. */
  "request start": { to: Id; chars: number; caller?: Id }
  attachments: { files: number; bytes: number }
  "request end": { status: FinalStatus; elapsed_ms: number; returned?: true }
  "turn start": { agent: Id; hop: number; from: Id; chars: number }
  reply: { agent: Id; to: Id; hop: number; chars: number }
  turn: { agent: Id; rounds: number; stop: TurnStop; prompt: number; cached: number; total: number }
  /** One attempt at a chat model. `spend` is what it took from the token budget. */
  model: {
    agent: Id
    model: Id
    round: number
    outcome: "ok" | "cancelled" | ChatFailure
    prompt: number
    cached: number
    output: number
    spend: number
    cost?: number
    elapsed_ms: number
    /** It is part of a `decision`, and `agent` is the judge, gate or review. */
    decides?: true
  }
  /** The most that the attempt which follows can cost. Only a request with a limit of its own has these. */
  "model reserved": {
    agent: Id
    model: Id
    round: number
    prompt: number
    output: number
    spend: number
    most_cost?: number
    decides?: true
  }
  /** A call has begun to wait for its model's host to recover. */
  "model waiting": { agent: Id; model: Id; round: number }
  tool: { agent: Id; round: number; name: Id; ok: boolean; args_chars: number; body_chars: number }
  /** The user has added a message to the request. Each turn at work hears it, or else it is the request `next`. */
  steering: { chars: number }
  "steering heard": { agent: Id; round: number; messages: number }
  "steering passed on": { next: string }
  /** A history outgrew its room, and the tool results of this many more exchanges were cut short. */
  "history shrunk": { agent: Id; exchanges: number }
  /** The host refused a call until the text of this many unanswered turns was taken out of it. */
  "history withheld": { agent: Id; exchanges: number }
  /** The servant's model wrote `chars` in place of its oldest exchanges. */
  summary: { agent: Id; exchanges: number; chars: number }
  /** The oldest exchanges were left out of its history with no summary. */
  "summary failed": { agent: Id; reason: ChatFailure | "budget"; dropped: number }
  handoff: { agent: Id; to: Id; hop: number }
  "ask refused": { agent: Id; to: Id; via: Via; reason: RefusalReason; chain: ReadonlyArray<Id> }
  "plan wave": { agent: Id; wave: number; tasks: number; to: ReadonlyArray<Id> }
  "plan bundle": { agent: Id; wave: number; tasks: number; chars: number; elapsed_ms: number }
  /** One call to the decision model. `by` is the judge, gate or review that made it. */
  decision: {
    by: Id
    ok: boolean
    input_tokens: number
    output_tokens: number
    cost?: number
    elapsed_ms: number
    /** A chat model was asked, and its `model` events have the cost. */
    chat?: true
    /** The model wrote its probabilities down, and they were not measured. */
    stated?: true
  }
  "decision waiting": { by: Id }
  /** A judge has begun to ask its questions. One that rules on facts alone has no such event. */
  "judge start": { caller: Id; judge: Id }
  judge: {
    caller: Id
    judge: Id
    rule: Route["rule"]
    outcome: Route["outcome"]
    /** `kind:research/0.82/0.31,risky:0.12,size:3/0.60` */
    answers: string
    to: ReadonlyArray<Id>
    input_tokens: number
    output_tokens: number
    stated?: true
    then?: ReadonlyArray<Id>
    reason?: UndecidedReason | "missing_fact" | "cancelled"
    bundle_chars?: number
    /** Only for a judge that learns. */
    decided_by?: Id
  }
  /** The teacher has answered about a call that the local model decided. Its request is over, so only the log has this. */
  audit: { judge: Id; by: Id; agreed: boolean }
  "judge fanout": { caller: Id; judge: Id; to: ReadonlyArray<Id> }
  "judge disabled": {
    judge: Id
    reason: "disabled" | "no_file" | "invalid" | "missing_targets" | "untaught" | "no_decision_model"
    targets?: ReadonlyArray<Id>
  }
  /** A caller's own decision, which is recorded before the gate's. */
  "gate asked": Pick<GateEvent, "agent" | "gate" | "decided">
  gate: GateEvent
  review: ReviewEvent
  "fence refused": { agent: Id; name: Id }
  /** `id` is the one that `village approvals` shows. */
  approval: { agent: Id; kind: "command" | "mcp" | "plan"; id: string; answer: ApprovalAnswer }
  /** An attended request waits for the approval `id` to be answered over the API. */
  "approval waiting": { agent: Id; kind: "command" | "mcp" | "plan"; id: string }
  /** The inbox item `id`, which `agent` sent, has begun to wait for `to`. The turns above it give up their servants. */
  waiting: { agent: Id; to: Id; kind: ItemKind; id: string }
  /** `next` is the member that it was forwarded to. */
  settled: { to: Id; kind: ItemKind; id: string; how: "answered" | "accepted" | "forwarded" | "timeout"; next?: Id }
  /** A turn that gave up its servant has it again. */
  "turn resumed": { agent: Id }
  "mcp unavailable": { agent: Id; server: Id }
  /** `sent` is the request's id. */
  schedule: { schedule: Id; outcome: RunOutcome; sent?: string }
  /** A delivery was verified. A `repeat` had been taken before. */
  hook: { hook: Id; outcome: "sent" | "repeat" | "called_off" | "not_sent"; sent?: string | undefined }
  /** The last attempt at a notice is over. `id` is its `webhook-id`, and `about` its request. */
  notice: { id: string; about: string; outcome: "delivered" | "given_up"; attempts: number }
  /** An edit broke a file, whose last good version goes on serving. `file` is a path made of fixed names and ids. */
  "reload refused": { file: string; problems: number }
  /** Another daemon of the cluster has other workspace files. `ours` and `theirs` are digests. */
  "workspace differs": { daemon: string; ours: string; theirs: string }
}

export type EventName = keyof Fields

/** The log shows an event's keys in the order in which they were written, which is the order above. */
export type VillageEvent<Name extends EventName = EventName> = {
  [N in Name]: Readonly<{ event: N } & Fields[N]>
}[Name]

/** An event as the log, the journal and subscribers hold it. */
export type EventRecord<Name extends EventName = EventName> = VillageEvent<Name> & {
  /** Milliseconds since 1970. */
  readonly time: number
  /** Absent, like `step` and `seq`, from an event that belongs to no request. */
  readonly request?: string
  /** Its place in the request's tree. What happens inside a turn has that turn's step as a prefix. */
  readonly step?: string
  /** Rises within a request. */
  readonly seq?: number
}
