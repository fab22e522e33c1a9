import type { DecisionEndpoint, DecisionModel } from "@village/core/decision/decision-model"
import type { Http } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { cloudflare, hostedModel, typesafe } from "./hosted.ts"

export interface DecisionDeps {
  readonly http: Http
}

/** Calls nothing and downloads nothing: that waits for the first decision. */
export function loadDecisionModel(
  endpoint: DecisionEndpoint,
  deps: DecisionDeps,
): Effect.Effect<DecisionModel, never, Scope.Scope> {
  return Effect.sync(() => hostedModel(endpoint.provider === "cloudflare" ? cloudflare : typesafe, endpoint, deps.http))
}
