import { type TimelineRow, timelineOf } from "@village/core/trace/timeline"
import { traceOf } from "@village/core/trace/trace"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import { readEvents, readSteps, type StoredStep } from "@village/store/journal/steps"

type Texts = Pick<TimelineRow, "message" | "reply">

/** By a row's kind and step. */
function textsOf({ submission, result }: StoredRequest, steps: ReadonlyArray<StoredStep>): Map<string, Texts> {
  const texts = new Map<string, Texts>([
    ["request 0", { message: submission.message, reply: result?.error ?? result?.answer }],
  ])
  const add = (key: string, more: Texts): unknown => texts.set(key, { ...texts.get(key), ...more })
  for (const { step, kind, value } of steps) {
    if (kind === "admitted") add(`turn ${step}`, { message: value.delivery.body })
    else if (kind === "result") add(`tool ${step}`, { reply: value.text })
    else if (kind === "reply")
      value.message.calls.forEach((call, index) => add(`tool ${step}.${index}`, { message: call.arguments }))
    else if (kind === "end" && value.status !== "transferred")
      add(`turn ${step}`, { reply: value.status === "answered" ? value.text : value.reason })
  }
  return texts
}

/** A request's rows, as far as it has got. With `text` they hold the messages too. */
export const readTimeline = Effect.fnUntraced(function* (
  store: Store,
  request: StoredRequest,
  text: boolean,
): Effect.fn.Return<ReadonlyArray<TimelineRow>, JournalError> {
  const trace = traceOf(yield* readEvents(store, request.id))
  const rows = trace ? timelineOf(trace) : []
  if (!text) return rows
  const texts = textsOf(request, yield* readSteps(store, request.id))
  return rows.map((row) => ({ ...row, ...texts.get(`${row.kind} ${row.step}`) }))
})
