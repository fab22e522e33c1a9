import type { ChatEndpoint, ChatError, ChatModel } from "@village/core/chat/chat-model"
import type { Http } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { completionsModel } from "./completions/model.ts"
import { timedOut } from "./failure.ts"

export interface ChatDeps {
  readonly http: Http
}

/**
 * The model behind an endpoint, held to its `requestTimeoutSecs`. Keep it for reuse: it remembers what its host
 * accepts, and what it has encoded.
 */
export function loadChatModel(
  endpoint: ChatEndpoint,
  { http }: ChatDeps,
): Effect.Effect<ChatModel, ChatError, Scope.Scope> {
  switch (endpoint.provider) {
    case "open_ai_compat":
    case "gemini":
      return Effect.sync(() => completionsModel(endpoint, http))
    case "open_ai_responses":
      return Effect.promise(async () => (await import("./responses/model.ts")).responsesModel(endpoint, http))
    case "anthropic":
      return Effect.promise(async () => (await import("./anthropic/model.ts")).anthropicModel(endpoint, http))
    case "local":
      return Effect.promise(() => import("../embedded/local-chat.ts")).pipe(
        Effect.flatMap(({ loadLocalChatModel }) => loadLocalChatModel(endpoint)),
        Effect.map(({ complete }) => ({
          complete: (request) =>
            Effect.timeoutOrElse(complete(request), {
              duration: endpoint.requestTimeoutSecs * 1000,
              orElse: () => timedOut(endpoint),
            }),
        })),
      )
  }
}
