import type { DecisionModel } from "@village/core/decision/decision-model"
import { Invalid } from "@village/core/problems/problem"
import { openModels } from "@village/runtime/composition/models"
import type { Bench } from "@village/runtime/judges/workbench/bench"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

export function decisionModelFor({ workspace }: Bench): Effect.Effect<DecisionModel, Invalid, Scope.Scope> {
  const { decisionModel, whyNoDecisionModel } = workspace
  if (decisionModel) return Effect.flatMap(openModels, (models) => models.decision(decisionModel))
  return Effect.fail(new Invalid({ problems: [whyNoDecisionModel ?? { message: "there is no decision model" }] }))
}
