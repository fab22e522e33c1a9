// The one way that a servant gets a person's approval: from what was allowed earlier, or else by asking.
import type { ApprovalAnswer } from "@village/core/events/event"
import type { ApprovalRequest, Permission, PersonsAnswer } from "@village/core/requests/approval"
import { approvalId, recordApproval, takeApproval } from "@village/store/journal/approvals"
import type { JournalError } from "@village/store/journal/database"
import { addWait, findWait, removeWait, type Wait, waitId } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { RunningRequest } from "../state/running.ts"
import type { TurnCall } from "../state/turn.ts"
import { ToolFailure } from "../tools/tool.ts"

/** Whether a former run of the request put this call to a person. */
export const wasAsked = ({ turn, step }: TurnCall): boolean =>
  turn.request.journal.timeOf(step, "approval waiting") !== undefined

/**
 * Asks the person at the top of the request, from any depth, if `permission` says that the call needs it. The answer is
 * journalled, so nobody is asked twice.
 */
export const approve = Effect.fnUntraced(function* (
  call: TurnCall,
  permission: Effect.Effect<Permission | undefined, ToolFailure> | undefined,
): Effect.fn.Return<void, ToolFailure | JournalError> {
  const { turn, step } = call
  const { id: request, runtime, journal, submission } = turn.request
  // Once a person has been asked, it is their answer that counts, whatever has been allowed since.
  const wait = wasAsked(call) ? yield* findWait(runtime.store, waitId(request, step)) : undefined
  const needed = wait?.asked ?? (permission && (yield* permission))
  if (!needed) return

  const asked = { ...needed, request, agent: turn.servant.id }
  const id = approvalId(asked)
  const answer = yield* journal.once(step, "approved", turn.clock.paused(answerTo(turn.request, asked, step, wait)))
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
  wait: Wait | undefined,
): Effect.fn.Return<ApprovalAnswer, JournalError> {
  const { requester, runtime, submission } = request
  const { store } = runtime
  if (!wait && (yield* takeApproval(store, asked))) return "earlier"

  let answer: ApprovalAnswer = "pending"
  if (requester.approve) answer = wait?.answer ?? (yield* requester.approve(asked))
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
  const look = Effect.map(findWait(runtime.store, id), (wait) => wait?.answer)
  return Effect.ensuring(
    Effect.andThen(journal.writer.flush, runtime.events.until(asked.request, look, waiting.idle)),
    Effect.sync(() => waiting.awaited.delete(id)),
  )
}
