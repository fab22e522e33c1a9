// The one way that a servant gets a person's approval: from what was allowed earlier, or else by asking.
import type { ApprovalAnswer } from "@village/core/events/event"
import {
  type ApprovalRequest,
  isPersonsAnswer,
  type Permission,
  type PersonsAnswer,
} from "@village/core/requests/approval"
import { type Settled, USER } from "@village/core/requests/inbox"
import { approvalId, recordApproval, takeApproval } from "@village/store/journal/approvals"
import type { JournalError } from "@village/store/journal/database"
import { closeWait, findWait, waitId } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import { awaitItem } from "../state/await-item.ts"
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
  const needed = wait?.kind === "approval" ? wait.asked : permission && (yield* permission)
  if (!needed) return

  const asked = { ...needed, request, agent: turn.servant.id }
  const id = approvalId(asked)
  const answer = yield* journal.once(step, "approved", turn.clock.paused(answerTo(turn.request, asked, step, wait)))
  if (submission.attended) closeWait(journal.writer, waitId(request, step))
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
  wait: { readonly settled: Settled | undefined } | undefined,
): Effect.fn.Return<ApprovalAnswer, JournalError> {
  const { requester, runtime, submission } = request
  const { store } = runtime
  if (!wait && (yield* takeApproval(store, asked))) return "earlier"

  // A person may take hours, and other requests must not wait as long for the folders that they share with this one.
  if (requester.approve || submission.attended) runtime.folders.leaveAbove(request, step)
  let answer: ApprovalAnswer = "pending"
  if (requester.approve) answer = wait?.settled ? approvalIn(wait.settled) : yield* requester.approve(asked)
  else if (submission.attended) answer = yield* awaitStoredAnswer(request, asked, step)
  else requester.onWarning?.(`${asked.agent} needed an approval that nobody could give: see \`village approvals\``)

  if (answer === "always" || answer === "pending") yield* recordApproval(store, asked, answer)
  return answer
})

function awaitStoredAnswer(
  request: RunningRequest,
  asked: ApprovalRequest,
  step: string,
): Effect.Effect<PersonsAnswer, JournalError> {
  const announce = (id: string): void =>
    request.journal.emit(step, { event: "approval waiting", agent: asked.agent, kind: asked.kind, id })
  return Effect.map(awaitItem(request, step, { kind: "approval", to: USER, asked }, announce), approvalIn)
}

const approvalIn = (settled: Settled): PersonsAnswer =>
  "answer" in settled && isPersonsAnswer(settled.answer) ? settled.answer : "no"
