import type { ChatError } from "@village/core/chat/chat-model"
import type { DeliveryEnd, Unanswered } from "@village/core/delivery/delivery"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type { BudgetExhausted } from "../budget/reservation.ts"
import { readHistory } from "./history.ts"
import type { JournalError } from "@village/store/journal/database"
import { endpointsOf } from "../models/endpoints.ts"
import type { SandboxFailure } from "@village/sandbox/processes/confinement"
import { historyRoom } from "./call-model.ts"
import type { ModelSetup } from "./setup.ts"
import { modelTurn } from "./model-turn.ts"
import type { Turn } from "../state/turn.ts"

type Failure = ChatError | SandboxFailure | Invalid | BudgetExhausted | JournalError

const programs = Effect.promise(() => import("@village/tools/commands/program-turn"))

/** Whatever goes wrong in a turn is its outcome, for the sender to act on. Only the journal's failure ends the request. */
export const takeTurn = (
  turn: Turn,
  setupOf: (turn: Turn) => Effect.Effect<ModelSetup, Invalid>,
): Effect.Effect<DeliveryEnd, JournalError> => {
  const { request, servant } = turn
  const { command } = servant
  const room = Math.max(0, ...endpointsOf(request.workspace, servant).map(historyRoom))
  const taken = Effect.flatMapEager(
    readHistory(request, servant.id, room),
    (history): Effect.Effect<DeliveryEnd, Failure> => {
      turn.history = history
      return command
        ? Effect.flatMap(programs, ({ programTurn }) => programTurn(turn, command))
        : Effect.flatMapEager(setupOf(turn), (setup) => modelTurn(turn, setup, setupOf))
    },
  )
  return Effect.catch(taken, (error) => {
    if (error._tag === "JournalError") return Effect.fail(error)
    const status = error._tag === "BudgetExhausted" ? "budget_exhausted" : "failed"
    return Effect.succeed<Unanswered>({ status, reason: `${servant.id} could not answer: ${error.message}` })
  })
}
