// A user's next message, as the answer to a question that a servant has put to them.
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { Submission } from "@village/core/requests/submission"
import type { Workspace } from "@village/core/workspace/workspace"
import { asksUser } from "@village/core/world/tool-names"
import type { JournalError } from "@village/store/journal/database"
import { writeFacts } from "@village/store/journal/facts"
import type { NewRequest } from "@village/store/journal/new-requests"
import { findKeyed, findRequest } from "@village/store/journal/requests"
import { writeFiles } from "@village/store/journal/texts"
import { answeredUnder, questionsIn, settleWait } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import type { Runtime } from "../state/running.ts"

const hasQuestions = Function.memoize(({ servants }: Workspace) => servants.values().some(asksUser))

/** Whether a message could be the answer to a question. Only then is the journal asked. */
export const mayAnswer = (workspace: Workspace, { conversation, standalone, answers }: Submission): boolean =>
  answers !== undefined || (conversation !== undefined && !standalone && hasQuestions(workspace))

/**
 * Has a message answer the oldest question in its conversation, and gives the id of the request that asked. A message
 * that names a member `to` answers only a request that was sent to the same one.
 */
export const answerQuestion = Effect.fnUntraced(function* (
  { store, events }: Runtime,
  { stored, files }: NewRequest,
  to: string | undefined,
): Effect.fn.Return<string | undefined, Invalid | JournalError> {
  const { conversation, submission } = stored
  const { message, idempotencyKey: key, answers, facts = {} } = submission
  const answeredBefore = key === undefined ? Effect.undefined : answeredUnder(store, key)
  for (const question of yield* questionsIn(store, conversation)) {
    // A repeat answers nothing, whether the first with its key was an answer or became a request.
    if (key !== undefined && ((yield* answeredBefore) || (yield* findKeyed(store, key)))) break
    if (answers !== undefined && question.id !== answers) continue
    if (to !== undefined && (yield* findRequest(store, question.request))?.submission.to !== to) continue
    // What comes with the answer goes first, since the request may go on, or this process die, as soon as that is stored.
    const writer = store.writer()
    writeFiles(writer, { request: question.request, ifStored: true }, files)
    writeFacts(writer, stored, facts)
    yield* writer.flush
    const answer = { answer: message, files: submission.files }
    if ((yield* settleWait(store, question, answer, key)) === undefined) continue
    events.changed(question.request)
    return question.request
  }
  const asker = yield* answeredBefore
  if (asker !== undefined || answers === undefined) return asker
  return yield* invalid("the question is no longer open", "Another message may have answered it first.")
})
