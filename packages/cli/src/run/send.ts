import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { Village } from "@village/runtime/requests/village"
import * as Effect from "effect/Effect"
import { describeCompletion } from "../gates/describe.ts"
import { describeReview } from "../review/describe.ts"
import { isWatched } from "../terminal/live.ts"
import { note, printJson, styled, warn } from "../terminal/output.ts"
import { showProgress } from "../terminal/progress.ts"
import { activityOf } from "./activity.ts"
import { type AnswerWriter, answerWriter } from "./answer.ts"
import { personAtCommand } from "./requester.ts"

/** `stream` prints the answer as it is written, `whole` once it is complete, and `json` prints the whole result. */
export type Form = "stream" | "whole" | "json"

/** Sends one request, shows its progress and prints how it ended. Interrupting it cancels, and prints that too. */
export const send = Effect.fnUntraced(function* (
  village: Village["Service"],
  submission: Submission,
  form: Form,
  onAnswer?: () => void,
): Effect.fn.Return<RequestResult, Error> {
  const answer = answerWriter()
  const activity = activityOf(yield* village.source.current)
  const show = (result: RequestResult) => (form === "json" ? printJson(result) : showResult(result, answer))

  const { request, result } = yield* village.submit(submission, {
    ...personAtCommand,
    onText: form === "stream" ? answer.onText : undefined,
    onAnswer(text) {
      if (form !== "json") answer.finish(text)
      onAnswer?.()
    },
    onEvent(record) {
      answer.onEvent(record)
      const line = isWatched && activity.follow(record)
      if (line) note(...line)
    },
  })
  const ended = yield* Effect.scoped(Effect.andThen(showProgress(activity.view), result)).pipe(
    Effect.onInterrupt(() => Effect.map(village.cancel(request), (cancelled) => cancelled && show(cancelled))),
  )
  show(ended)
  return ended
})

export function showResult(result: RequestResult, writer: AnswerWriter): void {
  const { status, answer, error, partial, truncated, request, review, completion } = result
  // The first answer is out already, so this comes between it and a reconsidered one.
  if (review) note(styled("dim", `answer review: ${describeReview(review)}`))
  writer.finish(answer)
  for (const line of completion ? describeCompletion(completion) : []) note(styled("dim", line))
  if (status !== "answered") return note(styled("red", status.replace("_", " ")), error ? `: ${error}` : "")
  if (truncated)
    warn(`a reply was cut short by maxOutputTokens, the budget or maxToolIterations: see \`village trace ${request}\``)
  if (partial) warn(`a part of the work failed or was refused: see \`village logs --request ${request}\``)
}
