import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, urlUnder } from "@village/core/http/http"
import { withoutThinkTags } from "../completions/think-tags.ts"
import type { Send } from "../negotiate.ts"
import { vendorSender } from "../vendor-api.ts"
import { assemble, replyOf } from "./reply.ts"
import { requestEncoder } from "./request.ts"

/** OpenAI's Responses API. */
export function responsesSender(endpoint: ChatEndpoint, http: Http): Send {
  const url = urlUnder(endpoint.baseUrl, "/responses")
  const encode = requestEncoder(endpoint)
  return withoutThinkTags(vendorSender(endpoint, http, { url, encode, replyOf, assemble }))
}
