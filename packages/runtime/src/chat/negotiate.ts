import type { ChatEndpoint, ChatError, ChatModel, ChatReply, ChatRequest } from "@village/core/chat/chat-model"
import { hostMessage } from "@village/core/http/host-message"
import type { HttpResponse } from "@village/core/http/http"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { refused } from "./failure.ts"
import { forcedReply, forcedRequest, type HostRequest } from "./forcing.ts"
import { capWithin, lowerCap } from "./output-cap.ts"
import { conceding, type Terms, usualTerms } from "./terms.ts"

/** A response that was not 2xx. Its body can echo a key, so it goes no further than this module. */
export class Refusal extends Data.TaggedError("Refusal")<{ readonly response: HttpResponse }> {}

/** Sends one request in a provider's own protocol, and hangs up after `timeoutMs`. */
export type Send = (
  request: HostRequest,
  terms: Terms,
  timeoutMs: number,
) => Effect.Effect<ChatReply, ChatError | Refusal>

const FORCING_REFUSED = /tool.?choice|forc\w+ tool|response_format|json_schema/i
const REASONING_IS_STALE = /signature.{0,20}thinking|prefix.binding|invalid_encrypted_content/i

/**
 * A model that sends a request again, at once, without whatever the host objected to, and remembers the terms that
 * worked. That is still one attempt: a refusal costs nothing, and at most one reply is generated. All the sendings
 * share one `requestTimeoutSecs`, kept by the HTTP client, whose timer costs far less than `Effect.timeout`.
 */
export function negotiatingModel(endpoint: ChatEndpoint, send: Send): ChatModel {
  let agreed = usualTerms(endpoint)

  function attempt(
    deadline: number,
    request: ChatRequest,
    terms: Terms,
    began = terms,
  ): Effect.Effect<ChatReply, ChatError> {
    const tool = typeof request.toolChoice === "string" ? undefined : request.toolChoice.name
    const forcing = terms.forcing[0] ?? "asked"
    const cap = request.maxOutputTokens

    function onRefusal({ response }: Refusal) {
      const error = refused(endpoint, response)
      const lower = cap === undefined ? undefined : lowerCap(cap, hostMessage(response.text))
      if (lower) {
        const limits = { ...terms.limits, ...lower.limits }
        return attempt(deadline, { ...request, maxOutputTokens: lower.cap }, { ...terms, limits }, began)
      }
      if (error.reason !== "rejected") return Effect.fail(error)
      if (REASONING_IS_STALE.test(response.text) && request.messages.some((message) => "carry" in message)) {
        return attempt(deadline, withoutCarry(request), terms, began)
      }
      if (tool && forcing !== "asked" && FORCING_REFUSED.test(response.text)) {
        return attempt(deadline, request, { ...terms, forcing: terms.forcing.slice(1) }, began)
      }
      const lesser = conceding(terms, response.text)
      return lesser ? attempt(deadline, request, lesser, began) : Effect.fail(error)
    }

    function onReply(reply: ChatReply) {
      // An attempt that began before the last change of terms must not undo it.
      if (terms !== began) agreed = terms
      const forced = tool ? forcedReply(reply, tool, forcing) : reply
      // The caller will ask again. A host that overlooks one form of `tool_choice` is not trusted with another.
      if (!forced) agreed = { ...terms, forcing: terms.forcing.slice(1).filter((way) => way !== "required") }
      return Effect.succeed(forced ?? reply)
    }

    const sent = tool ? forcedRequest(request, tool, forcing) : request
    return Effect.matchEffect(send(sent, terms, Math.max(1, Math.ceil(deadline - performance.now()))), {
      onSuccess: onReply,
      onFailure: (error) => (error._tag === "Refusal" ? onRefusal(error) : Effect.fail(error)),
    })
  }

  return {
    complete: (request) =>
      Effect.suspend(() => {
        const capped = { ...request, maxOutputTokens: capWithin(agreed.limits, request) }
        return attempt(performance.now() + endpoint.requestTimeoutSecs * 1000, capped, agreed)
      }),
  }
}

/** Reasoning is signed together with all that came before it, so it is void once an earlier message is shortened. */
const withoutCarry = (request: ChatRequest): ChatRequest => ({
  ...request,
  messages: request.messages.map((message) =>
    message.role === "assistant" ? { role: "assistant", text: message.text, calls: message.calls } : message,
  ),
})
