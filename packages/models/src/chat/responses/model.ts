import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, urlUnder } from "@village/core/http/http"
import { OpenAI } from "openai"
import { withoutThinkTags } from "../completions/think-tags.ts"
import { sharingLongTexts } from "../long-texts.ts"
import type { Send } from "../negotiate.ts"
import { callSdk, JSON_BODY } from "../sdk.ts"
import { replyOf, streamedReplyOf } from "./reply.ts"
import { requestEncoder } from "./request.ts"

/** OpenAI's Responses API. */
export function responsesSender(endpoint: ChatEndpoint, http: Http): Send {
  const url = urlUnder(endpoint.baseUrl, "/responses")
  const encode = requestEncoder(endpoint)

  return withoutThinkTags(
    sharingLongTexts(http, (post, request, capabilities) =>
      callSdk(endpoint, post, url, async (options) => {
        const client = new OpenAI(options)
        const sent = { body: encode(request, capabilities), headers: JSON_BODY }
        return request.onText
          ? streamedReplyOf(await client.post(url.pathname, { ...sent, stream: true }), endpoint, request)
          : replyOf(await client.post(url.pathname, sent), endpoint)
      }),
    ),
  )
}
