import { Anthropic } from "@anthropic-ai/sdk"
import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, urlUnder } from "@village/core/http/http"
import { withoutThinkTags } from "../completions/think-tags.ts"
import { sharingLongTexts } from "../long-texts.ts"
import type { Send } from "../negotiate.ts"
import { callSdk } from "../sdk.ts"
import { replyOf, streamedReplyOf } from "./reply.ts"
import { messagesRequest } from "./request.ts"

/** Anthropic's Messages API. */
export function anthropicSender(endpoint: ChatEndpoint, http: Http): Send {
  // People write the address both with and without /v1.
  const url = urlUnder(endpoint.baseUrl.replace(/\/v1(?=$|\?)/, ""), "/v1/messages")

  return withoutThinkTags(
    sharingLongTexts(http, (post, request, capabilities) =>
      callSdk(endpoint, post, url, async (options) => {
        const { messages } = new Anthropic({ ...options, streamIdleTimeout: null, openTelemetry: false })
        const body = messagesRequest(request, endpoint, capabilities)
        return request.onText
          ? streamedReplyOf(await messages.create({ ...body, stream: true }), endpoint, request)
          : replyOf(await messages.create(body), endpoint)
      }),
    ),
  )
}
