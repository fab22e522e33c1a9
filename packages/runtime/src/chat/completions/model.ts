import type { ChatEndpoint, ChatError, ChatModel, ChatReply, Listeners } from "@village/core/chat/chat-model"
import type { Http, HttpError, HttpHead } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import { authHeaders } from "../auth.ts"
import { disconnected } from "../failure.ts"
import { negotiatingModel, Refusal } from "../negotiate.ts"
import { Draft } from "./draft.ts"
import { requestEncoder } from "./request.ts"
import type { StreamReader } from "./stream.ts"

const openReader = (listeners?: Listeners) =>
  Effect.promise(async () => (await import("./stream.ts")).streamReader(listeners))

/** Chat completions, as OpenAI, Gemini and the many servers that imitate them speak them. */
export function completionsModel(endpoint: ChatEndpoint, http: Http): ChatModel {
  const url = new URL(endpoint.baseUrl)
  url.pathname = url.pathname.replace(/\/?$/, "/chat/completions")
  const headers = { "content-type": "application/json", ...authHeaders(endpoint) }
  const encode = requestEncoder(endpoint)

  const unreached = (error: HttpError) => Effect.fail(disconnected(endpoint, error))
  const replyOf = (draft: Draft) => Effect.fromResult(draft.reply(endpoint))

  function exchange(
    body: Uint8Array,
    timeoutMs: number,
    reader?: StreamReader,
  ): Effect.Effect<ChatReply, ChatError | Refusal> {
    const stream = reader && (({ status }: HttpHead) => (status < 300 ? reader.read : undefined))
    return Effect.matchEffect(http.post({ url, headers, body, stream }, timeoutMs), {
      onFailure: unreached,
      onSuccess(response): Effect.Effect<ChatReply, ChatError | Refusal> {
        if (response.status >= 300) return Effect.fail(new Refusal({ response }))
        if (reader) return replyOf(reader.end())
        // Some servers stream whether or not they are asked to.
        return response.headers["content-type"]?.includes("text/event-stream")
          ? Effect.flatMap(openReader(), (late) => replyOf(late.end(response.text)))
          : replyOf(new Draft().add(response.text).close())
      },
    })
  }

  return negotiatingModel(endpoint, (request, terms, timeoutMs) => {
    const body = encode(request, terms)
    return request.onText
      ? Effect.flatMap(openReader(request), (reader) => exchange(body, timeoutMs, reader))
      : exchange(body, timeoutMs)
  })
}
