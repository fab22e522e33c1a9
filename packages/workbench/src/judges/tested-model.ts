import type { DecisionModel } from "@village/core/decision/decision-model"
import type { Case } from "@village/core/judges/case"
import type { Invalid } from "@village/core/problems/problem"
import { decisionModelOutside } from "@village/runtime/calls/decide-outside"
import { studiesOf } from "@village/runtime/learning/course"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import { decisionEndpointOf, type LoadedJudge } from "./loaded-judge.ts"
import { underTest } from "./pupil.ts"
import type { Openers } from "./try.ts"

/** What answers these cases, if there are questions. For a judge that learns it is the local model, and never the teacher. */
export const testedModel = Effect.fnUntraced(function* <R>(
  loaded: LoadedJudge,
  open: Openers<R>,
  cases: ReadonlyArray<Case>,
): Effect.fn.Return<DecisionModel | undefined, Invalid | JournalError, R> {
  const { workspace, id, file } = loaded
  const { learning, questions } = file
  if (questions.size === 0) return undefined
  const models = yield* open.models
  if (!learning) {
    const endpoint = yield* decisionEndpointOf(loaded)
    return yield* decisionModelOutside(models, endpoint, workspace.world.dailyTokenBudget, open.store)
  }
  return underTest(yield* studiesOf(workspace, { id, file, learning }, { models, store: yield* open.store }), cases)
})

/** Whether that model is one that a host may charge for. */
export const isTestHosted = ({ workspace: { decisionModel }, file }: LoadedJudge): boolean =>
  !file.learning && (decisionModel?.provider !== "local" || decisionModel.chat !== undefined)
