import type { ApprovalAnswer } from "@village/core/events/event"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import type { ApprovalRequest } from "@village/core/requests/approval"
import { ToolFailure } from "../tools/tool.ts"
import type { Permission } from "@village/core/requests/approval"
import type { Turn, TurnCall } from "../state/turn.ts"
import { awaitAnswer } from "@village/store/journal/questions"
import { approvalId, recordApproval, takeApproval } from "@village/store/journal/approvals"

/** Asks the person at the top of the request, from any depth. The answer is journalled, so nobody is asked twice. */
export const approve = Effect.fnUntraced(function* (
  { turn, step }: TurnCall,
  permission: Permission,
): Effect.fn.Return<void, ToolFailure | JournalError> {
  const { id: request, journal } = turn.request
  const asked = { ...permission, request, agent: turn.servant.id }
  const id = approvalId(asked)
  const answer = yield* journal.once(step, "approved", turn.clock.paused(answerTo(asked, turn, step)))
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
  asked: ApprovalRequest,
  { request: { requester, runtime, submission, journal } }: Turn,
  step: string,
): Effect.fn.Return<ApprovalAnswer, JournalError> {
  if (yield* takeApproval(runtime.store, asked)) return "earlier"
  const { agent, kind } = asked
  const announce = (id: string): void => journal.emit(step, { event: "approval waiting", agent, kind, id })
  const asking =
    requester.approve?.(asked) ?? (submission.attended && awaitAnswer(runtime.store, asked, step, announce))
  const answer = asking ? yield* asking : "pending"
  if (answer === "always" || answer === "pending") yield* recordApproval(runtime.store, asked, answer)
  if (answer === "pending") {
    requester.onWarning?.(`${asked.agent} needed an approval that nobody could give: see \`village approvals\``)
  }
  return answer
})
