import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, urlUnder } from "@village/core/http/http"
import { withoutThinkTags } from "../completions/think-tags.ts"
import type { Send } from "../negotiate.ts"
import { vendorSender } from "../vendor-api.ts"
import { assemble, replyOf } from "./reply.ts"
import { requestEncoder } from "./request.ts"

/** Anthropic's Messages API. */
export function anthropicSender(endpoint: ChatEndpoint, http: Http): Send {
  // People write the address both with and without /v1.
  const url = urlUnder(endpoint.baseUrl.replace(/\/v1(?=$|\?)/, ""), "/v1/messages")
  const headers = { "anthropic-version": "2023-06-01" }
  const encode = requestEncoder(endpoint)
  return withoutThinkTags(vendorSender(endpoint, http, { url, headers, encode, replyOf, assemble }))
}
