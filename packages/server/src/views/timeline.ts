import type { ToolCall } from "@village/core/chat/chat-model"
import type { ToolResult } from "@village/core/chat/tool-result"
import { bodyOf, withFiles } from "@village/core/delivery/envelope"
import { type Message, textMessage, wordsOf } from "@village/core/delivery/message"
import type { EventRecord } from "@village/core/events/event"
import { type TimelineRow, timelineOf } from "@village/core/trace/timeline"
import { toolLine } from "@village/core/trace/tool-line"
import { traceOf } from "@village/core/trace/trace"
import { workspaceFrom } from "@village/core/workspace/assemble"
import { environmentOf } from "@village/core/world/environment"
import { readCompaction } from "@village/store/journal/compactions"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import { readEvents, readSteps, type StoredStep } from "@village/store/journal/steps"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

type Texts = Pick<TimelineRow, "message" | "reply" | "call">

interface Call extends ToolCall {
  readonly step: string
  /** The step of the turn that made it. */
  readonly turn: string
  readonly round: number
  readonly hasSideEffect: boolean
  readonly result: ToolResult | undefined
}

/** Every tool call that a model asked for, in order. */
function callsIn(steps: ReadonlyArray<StoredStep>): Array<Call> {
  const results = new Map(steps.flatMap(({ step, kind, value }) => (kind === "result" ? [[step, value] as const] : [])))
  const started = new Set(steps.flatMap(({ step, kind }) => (kind === "started" ? step : [])))
  return steps.flatMap(({ step: roundStep, kind, value }) => {
    if (kind !== "reply") return []
    const dot = roundStep.lastIndexOf(".")
    const place = { turn: roundStep.slice(0, dot), round: Number(roundStep.slice(dot + 1)) }
    return value.message.calls.map((call, index) => {
      const step = `${roundStep}.${index}`
      return { ...call, ...place, step, hasSideEffect: started.has(step), result: results.get(step) }
    })
  })
}

/** A turn that ends in any other way has a result for each call that it made. */
const CUT_SHORT: ReadonlyArray<string> = ["cancelled", "timeout", "budget"]

/** The call that each unfinished turn had come to, as it would be logged. Those behind it had not begun. */
function unfinishedCalls(calls: ReadonlyArray<Call>, events: ReadonlyArray<EventRecord>): Array<EventRecord> {
  const turns = new Map<string | undefined, EventRecord<"turn start">>()
  for (const record of events) {
    if (record.event === "turn start") turns.set(record.step, record)
    if (record.event === "turn" && !CUT_SHORT.includes(record.stop)) turns.delete(record.step)
  }
  const likeliestFirst = calls.toSorted((a, b) => Number(b.hasSideEffect) - Number(a.hasSideEffect))
  return likeliestFirst.flatMap(({ step, turn, round, name, result }) => {
    const start = result ? undefined : turns.get(turn)
    if (!start) return []
    turns.delete(turn)
    const { agent, time } = start
    return { event: "tool", step, time, agent, round, name, ok: false, args_chars: 0, body_chars: 0 }
  })
}

/** By a row's kind and step. */
function textsOf(
  { submission, result }: StoredRequest,
  steps: ReadonlyArray<StoredStep>,
  show: (message: Message) => string,
): Map<string, Texts> {
  const sent = wordsOf(withFiles(textMessage(undefined, submission.message), submission.files))
  const texts = new Map<string, Texts>([["request 0", { message: sent, reply: result?.error ?? result?.answer }]])
  const add = (key: string, more: Texts): unknown => texts.set(key, { ...texts.get(key), ...more })
  for (const { step, kind, value } of steps) {
    if (kind === "admitted") add(`turn ${step}`, { message: show(value.delivery.message) })
    else if (kind === "steering") add(`note ${step}`, { message: value.text })
    else if (kind === "decision" && !value.decided) add(`judge ${step}`, { reply: value.detail })
    else if (kind === "end" && value.status !== "transferred")
      for (const row of ["turn", "wait"])
        add(`${row} ${step}`, { reply: value.status === "answered" ? value.text : value.reason })
  }
  for (const call of callsIn(steps))
    add(`tool ${call.step}`, { message: call.arguments, reply: call.result?.text, call: toolLine(call, call.result) })
  return texts
}

/** Of each turn's last summary, unless retention has taken it. It is stored by where the history then ended. */
const summariesIn = Effect.fnUntraced(function* (
  store: Store,
  { conversation }: StoredRequest,
  steps: ReadonlyArray<StoredStep>,
  rows: ReadonlyArray<TimelineRow>,
): Effect.fn.Return<Map<TimelineRow, Texts>, JournalError> {
  const summaries = new Map<TimelineRow, Texts>()
  for (const { step, kind, value } of steps) {
    if (kind !== "history") continue
    const turn = rows.find((row) => row.kind === "turn" && row.step === step)
    const written = rows.findLast((row) => row.name === "summary" && row.step === `${step}.0`)
    if (turn && written)
      summaries.set(written, { reply: (yield* readCompaction(store, conversation, turn.name, value)).summary })
  }
  return summaries
})

/** A request's rows, as far as it has got. With `text` they hold the messages too. */
export const readTimeline = Effect.fnUntraced(function* (
  store: Store,
  request: StoredRequest,
  text: boolean,
): Effect.fn.Return<ReadonlyArray<TimelineRow>, JournalError> {
  const events = yield* readEvents(store, request.id)
  const steps = yield* readSteps(store, request.id)
  const trace = traceOf(events, unfinishedCalls(callsIn(steps), events))
  const rows = trace ? timelineOf(trace) : []
  if (!text) return rows
  // A message is shown as its target saw it, in the language and with the servants of that time.
  const workspace = workspaceFrom("", yield* readWorkspace(store, request.workspace), environmentOf({}))
  const show = (message: Message) =>
    Result.isSuccess(workspace) ? bodyOf(workspace.success, message) : wordsOf(message)
  const texts = textsOf(request, steps, show)
  const summaries = yield* summariesIn(store, request, steps, rows)
  return rows.map((row) => ({ ...row, ...texts.get(`${row.kind} ${row.step}`), ...summaries.get(row) }))
})
