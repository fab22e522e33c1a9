// What a message does: it starts a task, answers a task's question, or steers a task that is at work.
import type { SendMessageRequest } from "@a2a-js/sdk"
import { UnsupportedOperationError } from "@a2a-js/sdk/errors"
import { storedName } from "@village/core/requests/caller-names"
import { steeredUnder } from "@village/store/journal/steering"
import { answeredUnder, itemsOf } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import { openQuestionOf } from "../views/reply.ts"
import { malformed, submissionOf } from "./message.ts"
import { type Backend, findTask, hasEnded } from "./task.ts"

export const unsupported = (why: string) => Effect.fail(new UnsupportedOperationError(why))

/** Gives the id of the task that has the message, which runs whether or not its client stays. */
export const send = Effect.fnUntraced(function* (backend: Backend, request: SendMessageRequest, isStreamed: boolean) {
  const { village, liveText, own } = backend
  const submission = yield* submissionOf(request)
  const { message, attachments, conversation, idempotencyKey: key } = submission
  const id = request.message?.taskId
  const requester = isStreamed ? liveText.requester(id) : undefined
  // A context can have several tasks at once, so this is no answer to another's question.
  if (!id) return (yield* own.submit({ ...submission, standalone: true }, requester)).request

  const task = yield* findTask(backend, id, 0)
  if (conversation !== undefined && conversation !== task.contextId)
    return yield* malformed(`the task ${id} is in another context. Leave out \`contextId\`.`)
  const hasAnswered = (yield* answeredUnder(village.store, storedName(own.caller, key))) === id
  if (hasAnswered || (yield* steeredUnder(village.store, id, key))) return id
  if (hasEnded(task)) return yield* unsupported(`the task ${id} has ended. Send only its \`contextId\` to go on.`)
  const question = openQuestionOf({ waitingFor: yield* itemsOf(village.store, id) })
  if (question) {
    const { to } = (yield* own.find(id)).submission
    // With no customer of its own, the answer is for whoever the conversation is for.
    const answer = { ...submission, to, customer: undefined, conversation: task.contextId, answers: question.id }
    return (yield* own.submit(answer, requester)).request
  }
  if (attachments)
    return yield* unsupported(`the task ${id} is at work, and takes only text. Send the file as a new task.`)
  return yield* own.steer(id, message, key)
})
