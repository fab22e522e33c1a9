import type { DecisionModel } from "@village/core/decision/decision-model"
import type { Invalid } from "@village/core/problems/problem"
import { openModels } from "@village/village/open/models"
import { type LoadedJudge, decisionEndpointOf } from "@village/workbench/judges/loaded-judge"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

export const decisionModelFor = (loaded: LoadedJudge): Effect.Effect<DecisionModel, Invalid, Scope.Scope> =>
  Effect.flatMap(decisionEndpointOf(loaded), (endpoint) =>
    Effect.flatMap(openModels, (models) => models.decision(endpoint)),
  )
