import type { ChatEndpoint, ChatError, ChatModel } from "@village/core/chat/chat-model"
import type { Http, HttpError, HttpRequest, HttpResponse } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import { authHeaders } from "../auth.ts"
import { disconnected } from "../failure.ts"
import { negotiatingModel, Refusal } from "../negotiate.ts"
import { Draft } from "./draft.ts"
import { requestEncoder } from "./request.ts"

const openReader = (onText?: (text: string) => void) =>
  Effect.promise(async () => (await import("./stream.ts")).streamReader(onText))

/** Chat completions, as OpenAI, Gemini and the many servers that imitate them speak them. */
export function completionsModel(endpoint: ChatEndpoint, http: Http): ChatModel {
  const url = new URL(endpoint.baseUrl)
  url.pathname = url.pathname.replace(/\/?$/, "/chat/completions")
  const headers = { "content-type": "application/json", ...authHeaders(endpoint) }
  const encode = requestEncoder(endpoint)

  const outcomes = {
    onFailure: (error: HttpError) => Effect.fail(disconnected(endpoint, error)),
    onSuccess: (response: HttpResponse) =>
      response.status < 300 ? Effect.succeed(response) : Effect.fail(new Refusal({ response })),
  }
  const post = (body: Uint8Array, stream?: HttpRequest["stream"]): Effect.Effect<HttpResponse, ChatError | Refusal> =>
    Effect.matchEffect(http.post({ url, headers, body, stream }), outcomes)

  const readWhole = ({ headers: received, text }: HttpResponse) =>
    // Some servers stream whether or not they are asked to.
    received["content-type"]?.includes("text/event-stream")
      ? Effect.map(openReader(), (reader) => reader.end(text))
      : Effect.succeed(new Draft().add(text).close())

  const streamed = Effect.fnUntraced(function* (body: Uint8Array, onText: (text: string) => void) {
    const reader = yield* openReader(onText)
    yield* post(body, ({ status }) => (status < 300 ? reader.read : undefined))
    return reader.end()
  })

  const replyOf = (draft: Draft) => Effect.fromResult(draft.reply(endpoint))

  return negotiatingModel(endpoint, (request, terms) => {
    const body = encode(request, terms)
    const draft = request.onText ? streamed(body, request.onText) : Effect.flatMap(post(body), readWhole)
    return Effect.flatMap(draft, replyOf)
  })
}
