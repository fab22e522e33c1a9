import type { ChatEndpoint, ChatError, ChatModel, ChatRequest } from "@village/core/chat/chat-model"
import type { Http, HttpRequest } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { disconnected, refused } from "../failure.ts"
import { Draft } from "./draft.ts"
import { requestEncoder } from "./request.ts"

/** Chat completions, as OpenAI and the many servers that imitate it speak them. */
export function completionsModel(endpoint: ChatEndpoint, http: Http): ChatModel {
  const url = new URL(endpoint.baseUrl)
  url.pathname = url.pathname.replace(/\/*$/, "/chat/completions")
  const headers = {
    "content-type": "application/json",
    ...(endpoint.apiKey && { authorization: `Bearer ${Redacted.value(endpoint.apiKey)}` }),
  }
  const encode = requestEncoder(endpoint)

  const post = (request: ChatRequest, stream?: HttpRequest["stream"]): Effect.Effect<string, ChatError> =>
    Effect.matchEffect(http.post({ url, headers, body: encode(request), stream }), {
      onFailure: (error) => Effect.fail(disconnected(endpoint, error)),
      onSuccess: (response) =>
        response.status < 300 ? Effect.succeed(response.text) : Effect.fail(refused(endpoint, response)),
    })

  const streamed = Effect.fnUntraced(function* (request: ChatRequest, onText: (text: string) => void) {
    const { streamReader } = yield* Effect.promise(() => import("./stream.ts"))
    const reader = streamReader(onText)
    yield* post(request, ({ status }) => (status < 300 ? reader.read : undefined))
    return reader.end()
  })

  return {
    complete: (request) =>
      Effect.flatMap(
        request.onText
          ? streamed(request, request.onText)
          : Effect.map(post(request), (text) => new Draft().add(text).close()),
        (draft) => Effect.fromResult(draft.reply(endpoint)),
      ),
  }
}
