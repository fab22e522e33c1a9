import type { ChatEndpoint } from "@village/core/chat/chat-model"
import { type Http, type HttpHead, urlUnder } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { authHeaders } from "../auth.ts"
import { disconnected } from "../failure.ts"
import { type Post, sharingLongTexts } from "../long-texts.ts"
import { HostRefusal, type Send } from "../negotiate.ts"
import { ReplyDraft } from "./draft.ts"
import { requestEncoder } from "./request.ts"
import type { StreamReader } from "./stream.ts"
import { mayOpenInPrompt } from "./think-tags.ts"

const openReader = (draft: ReplyDraft) => Effect.promise(async () => (await import("./stream.ts")).streamReader(draft))

/** Chat completions, as OpenAI, Gemini and the many servers that imitate them speak them. */
export function completionsSender(endpoint: ChatEndpoint, http: Http): Send {
  const url = urlUnder(endpoint.baseUrl, "/chat/completions")
  const headers = { "content-type": "application/json", ...authHeaders(endpoint) }
  const encode = requestEncoder(endpoint)
  /** Whether the next reply is expected to begin inside its reasoning, as the last one did. */
  let opensInPrompt = mayOpenInPrompt(endpoint.model)

  function replyOf(draft: ReplyDraft): ReturnType<Send> {
    const reply = draft.reply(endpoint)
    if (Result.isSuccess(reply) && !reply.success.cutOff) opensInPrompt = draft.openedInPrompt
    const text = draft.refusal
    return Result.isFailure(reply) && text
      ? Effect.fail(new HostRefusal({ response: { status: 200, headers: {}, text }, failure: reply.failure }))
      : Effect.fromResult(reply)
  }

  function exchange(post: Post, body: Uint8Array, draft: ReplyDraft, reader?: StreamReader): ReturnType<Send> {
    const stream = reader && (({ status }: HttpHead) => (status < 300 ? reader.read : undefined))
    return Effect.matchEffect(post({ url, headers, body, stream }, endpoint.requestTimeoutSecs * 1000), {
      // A reply that has all arrived is not bought again because its connection then broke.
      onFailure: (error) => (draft.finished ? replyOf(draft) : Effect.fail(disconnected(endpoint, error))),
      onSuccess(response): ReturnType<Send> {
        if (response.status >= 300) return Effect.fail(new HostRefusal({ response }))
        if (reader) return replyOf(reader.end())
        // Some servers stream whether or not they are asked to.
        return response.headers["content-type"]?.includes("text/event-stream")
          ? Effect.flatMap(openReader(draft), (late) => replyOf(late.end(response.text)))
          : replyOf(draft.add(response.text).close())
      },
    })
  }

  return sharingLongTexts(http, (post, request, capabilities) => {
    const body = encode(request, capabilities)
    const draft = new ReplyDraft(request, opensInPrompt)
    return request.onText
      ? Effect.flatMap(openReader(draft), (reader) => exchange(post, body, draft, reader))
      : exchange(post, body, draft)
  })
}
