import * as Effect from "effect/Effect"
import type { JournalError } from "../journal/database.ts"
import { type Permission, ToolFailure } from "../tools/tool.ts"
import type { TurnCall } from "../turns/turn.ts"

/** Asks the person at the top of the request, from any depth. The answer is journalled, so nobody is asked twice. */
export const approve = Effect.fnUntraced(function* (
  { turn, step }: TurnCall,
  permission: Permission,
): Effect.fn.Return<void, ToolFailure | JournalError> {
  const { id, attendant, trail } = turn.request
  const answer = attendant.approve?.({ ...permission, request: id, agent: turn.servant.id }) ?? Effect.succeed("no")
  const approved = yield* trail.once(
    step,
    "approved",
    Effect.map(turn.clock.paused(answer), (given) => given !== "no"),
  )
  if (!approved)
    return yield* new ToolFailure({ message: "Refused: this needs a person's approval, and did not get it." })
})
