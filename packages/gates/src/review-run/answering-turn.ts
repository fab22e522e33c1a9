// The turn whose reply went to the user, as the journal recorded it.
import type { Delivery, Outcome } from "@village/core/delivery/delivery"
import type { RunningRequest } from "@village/runtime/state/running"
import type { JournalError } from "@village/store/journal/database"
import { readProgress, type StepValues } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import type { ToolRecord } from "../review-policy/evidence.ts"

export interface AnsweringTurn {
  readonly delivery: Delivery
  /** The model template that wrote the answer. */
  readonly model: string
  /** What its prompt took from the work folder and its skills. */
  readonly instructions: string | undefined
  readonly tools: ReadonlyArray<ToolRecord>
  /** Those of the request's other turns. */
  readonly delegated: ReadonlyArray<ToolRecord>
}

/** There is none when a judge, a person or a program answered, since none of them could reconsider. */
export const answeringTurn = Effect.fnUntraced(function* (
  { id, runtime }: RunningRequest,
  { writtenBy }: Outcome,
): Effect.fn.Return<AnsweringTurn | undefined, JournalError> {
  const delivery = writtenBy?.to[0]
  if (delivery?.answers !== "user") return undefined
  const { steps, events } = yield* readProgress(runtime.store, id)
  const isRound = (step = ""): boolean => step.slice(0, step.lastIndexOf(".")) === delivery.step
  const last = events.findLast(({ event, step }) => event === "model" && isRound(step))
  if (last?.event !== "model") return undefined

  const results = new Map<string, StepValues["result"]>()
  for (const { step, kind, value } of steps) if (kind === "result") results.set(step, value)
  const logged = new Map(events.flatMap((record) => (record.event === "tool" ? [[record.step, record] as const] : [])))
  const calls = steps.flatMap(({ step, kind, value }) =>
    kind === "reply"
      ? value.message.calls.map((call, index) => ({ call, step: `${step}.${index}`, isOwn: isRound(step) }))
      : [],
  )
  const records = calls.flatMap(({ call, step, isOwn }): Array<ToolRecord> => {
    const result = results.get(step)
    const event = logged.get(step)
    if (!result || !event) return []
    const { ok, text, partial = false, exitCode } = result
    return [
      {
        id: call.id,
        servant: isOwn ? undefined : event.agent,
        event: event.seq,
        tool: call.name,
        arguments: call.arguments,
        result: text,
        isError: !ok,
        exitCode,
        truncated: partial,
      },
    ]
  })
  const tools = records.filter(({ servant }) => servant === undefined)
  const delegated = records.filter(({ servant }) => servant !== undefined)
  const [instructions] = steps.flatMap(({ step, kind, value }) =>
    kind === "instructions" && step === delivery.step ? value : [],
  )
  return { delivery, model: last.model, instructions, tools, delegated }
})
