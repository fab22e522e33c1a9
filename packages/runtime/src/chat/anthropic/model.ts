import { Anthropic } from "@anthropic-ai/sdk"
import type { ChatEndpoint, ChatModel } from "@village/core/chat/chat-model"
import type { Http } from "@village/core/http/http"
import { negotiatingModel } from "../negotiate.ts"
import { callSdk } from "../sdk.ts"
import { replyOf, streamedReplyOf } from "./reply.ts"
import { messagesRequest } from "./request.ts"

/** Anthropic's Messages API. */
export function anthropicModel(endpoint: ChatEndpoint, http: Http): ChatModel {
  // The SDK adds /v1, and people write the address both with and without it.
  const baseURL = endpoint.baseUrl.replace(/\/v1$/, "")

  return negotiatingModel(endpoint, (request, terms, timeoutMs) =>
    callSdk(endpoint, http, timeoutMs, async (options) => {
      const { messages } = new Anthropic({ ...options, baseURL, streamIdleTimeout: null, openTelemetry: false })
      const body = messagesRequest(request, endpoint, terms)
      return request.onText
        ? streamedReplyOf(await messages.create({ ...body, stream: true }), endpoint, request)
        : replyOf(await messages.create(body), endpoint)
    }),
  )
}
