// A request as its conversation shows it: all that the user said in it, and who had a hand in the answer.
import type { RequestResult } from "@village/core/requests/result"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import { readEvents, readSteps, type StoredStep } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import type { Exchange } from "./bodies.ts"

/** A message that nobody heard is left out, since it has become a request of its own. */
function followUpsIn(steps: ReadonlyArray<StoredStep>): Exchange["followUps"] {
  const passedOn = new Set(steps.flatMap(({ kind, value }) => (kind === "passed on" ? value : [])))
  return steps.flatMap(({ kind, value }) => {
    if (kind === "question") return [{ message: value.answer, question: value.question, from: value.from }]
    return kind === "steering" && !passedOn.has(value.id) ? [{ message: value.text }] : []
  })
}

export const readExchange = Effect.fnUntraced(function* (
  store: Store,
  { id, submission }: StoredRequest,
  result: RequestResult,
): Effect.fn.Return<Exchange, JournalError> {
  const steps = yield* readSteps(store, id, ["question", "steering", "passed on", "end"])
  const events = yield* readEvents(store, id)
  const turns = new Map(
    events.flatMap((record) => (record.event === "turn start" ? [[record.step, record.agent]] : [])),
  )
  const askers = new Map(events.flatMap((record) => (record.event === "waiting" ? [[record.id, record.agent]] : [])))
  const ends = steps.flatMap(({ step, kind, value }) => (kind === "end" ? [{ step, ...value }] : []))
  const replies = ends.flatMap((end) => (end.status === "answered" && !end.did ? [end] : []))
  // Whoever passes a reply on word for word did not write it.
  const author = replies.find(({ text }) => text === result.answer)?.from ?? result.from
  const question = result.waitingFor?.find(({ kind }) => kind === "question")
  return {
    message: submission.message,
    attachments: (submission.files ?? []).map(({ name }) => name),
    followUps: followUpsIn(steps),
    author: question ? askers.get(question.id) : author,
    helpers: [
      ...new Set(replies.flatMap(({ from, text }) => (from === author || text === result.answer ? [] : [from]))),
    ],
    failures: ends.flatMap((end) =>
      "reason" in end && end.status !== "cancelled" ? [{ from: turns.get(end.step), reason: end.reason }] : [],
    ),
    result,
  }
})
