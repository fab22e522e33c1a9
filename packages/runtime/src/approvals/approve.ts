// The one way that a servant gets a person's leave: from what was allowed earlier, or else by asking.
import type { ApprovalAnswer } from "@village/core/events/event"
import type { ApprovalRequest, Permission, PersonsAnswer } from "@village/core/requests/approval"
import { approvalId, recordApproval, takeApproval } from "@village/store/journal/approvals"
import type { JournalError } from "@village/store/journal/database"
import { addWait, findWait, removeWait, waitId } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { RunningRequest } from "../state/running.ts"
import type { TurnCall } from "../state/turn.ts"
import { ToolFailure } from "../tools/tool.ts"

/** Asks the person at the top of the request, from any depth. The answer is journalled, so nobody is asked twice. */
export const approve = Effect.fnUntraced(function* (
  { turn, step }: TurnCall,
  permission: Permission,
): Effect.fn.Return<void, ToolFailure | JournalError> {
  const { id: request, journal, submission } = turn.request
  const asked = { ...permission, request, agent: turn.servant.id }
  const id = approvalId(asked)
  const answer = yield* journal.once(step, "approved", turn.clock.paused(answerTo(turn.request, asked, step)))
  if (submission.attended) removeWait(journal.writer, waitId(request, step))
  journal.emit(step, { event: "approval", agent: asked.agent, kind: asked.kind, id, answer })

  if (answer === "no") {
    return yield* new ToolFailure({ message: "Refused: the person did not approve this. Do not try it another way." })
  }
  if (answer === "pending") {
    const message = `Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with \`village approvals allow ${id}\`.`
    return yield* new ToolFailure({ message })
  }
})

const answerTo = Effect.fnUntraced(function* (
  request: RunningRequest,
  asked: ApprovalRequest,
  step: string,
): Effect.fn.Return<ApprovalAnswer, JournalError> {
  const { requester, runtime, submission } = request
  const { store } = runtime
  const stored = submission.attended ? yield* findWait(store, waitId(request.id, step)) : undefined
  // Once a person has been asked, it is their answer that counts, whatever has been allowed since.
  if (!stored && (yield* takeApproval(store, asked))) return "earlier"

  let answer: ApprovalAnswer = "pending"
  if (requester.approve) answer = stored?.answer ?? (yield* requester.approve(asked))
  else if (submission.attended) answer = yield* awaitStoredAnswer(request, asked, step)
  else requester.onWarning?.(`${asked.agent} needed an approval that nobody could give: see \`village approvals\``)

  if (answer === "always" || answer === "pending") yield* recordApproval(store, asked, answer)
  return answer
})

/** Asks through the journal, so that any process can answer, and the request can sleep meanwhile. */
function awaitStoredAnswer(
  { runtime, journal, waiting }: RunningRequest,
  asked: ApprovalRequest,
  step: string,
): Effect.Effect<PersonsAnswer, JournalError> {
  if (waiting.isWindingDown) return Effect.andThen(waiting.idle(Effect.never), Effect.never)
  const id = waitId(asked.request, step)
  addWait(journal.writer, id, asked, runtime.now())
  journal.emit(step, { event: "approval waiting", agent: asked.agent, kind: asked.kind, id })
  waiting.awaited.add(id)
  const look = Effect.map(findWait(runtime.store, id), (wait) => wait?.answer ?? undefined)
  return Effect.ensuring(
    Effect.andThen(journal.writer.flush, runtime.events.until(asked.request, look, waiting.idle)),
    Effect.sync(() => waiting.awaited.delete(id)),
  )
}
