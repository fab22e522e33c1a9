import type { ChatEndpoint, ChatModel } from "@village/core/chat/chat-model"
import type { Http } from "@village/core/http/http"
import { OpenAI } from "openai"
import { negotiatingModel } from "../negotiate.ts"
import { callSdk } from "../sdk.ts"
import { replyOf, streamedReplyOf } from "./reply.ts"
import { responsesRequest } from "./request.ts"

/** OpenAI's Responses API. */
export const responsesModel = (endpoint: ChatEndpoint, http: Http): ChatModel =>
  negotiatingModel(endpoint, (request, terms, timeoutMs) =>
    callSdk(endpoint, http, timeoutMs, async (options) => {
      const { responses } = new OpenAI({ ...options, baseURL: endpoint.baseUrl })
      const body = responsesRequest(request, endpoint, terms)
      return request.onText
        ? streamedReplyOf(await responses.create({ ...body, stream: true }), endpoint, request)
        : replyOf(await responses.create(body), endpoint)
    }),
  )
