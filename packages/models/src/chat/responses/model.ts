import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, urlUnder } from "@village/core/http/http"
import { OpenAI } from "openai"
import { withoutThinkTags } from "../completions/think-tags.ts"
import { sharingLongTexts } from "../long-texts.ts"
import type { Send } from "../negotiate.ts"
import { callSdk } from "../sdk.ts"
import { replyOf, streamedReplyOf } from "./reply.ts"
import { responsesRequest } from "./request.ts"

/** OpenAI's Responses API. */
export function responsesSender(endpoint: ChatEndpoint, http: Http): Send {
  const url = urlUnder(endpoint.baseUrl, "/responses")

  return withoutThinkTags(
    sharingLongTexts(http, (post, request, capabilities) =>
      callSdk(endpoint, post, url, async (options) => {
        const { responses } = new OpenAI(options)
        const body = responsesRequest(request, endpoint, capabilities)
        return request.onText
          ? streamedReplyOf(await responses.create({ ...body, stream: true }), endpoint, request)
          : replyOf(await responses.create(body), endpoint)
      }),
    ),
  )
}
