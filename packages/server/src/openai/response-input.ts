// A response's input, with the earlier responses that it names looked up.
import { limits } from "@village/core/limits"
import { quoted } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import type { Daemon } from "../daemon/daemon.ts"
import type { OwnRequests } from "../daemon/own-requests.ts"
import { ApiError, badField, type Failure, tooLarge } from "../http/api-error.ts"
import { contentOf } from "./completion.ts"
import type { Message } from "./content.ts"
import { isReference, itemsOf, messageOf, type ResponseRequest } from "./response-request.ts"
import { formatId, parseId, type ResponseId } from "./response.ts"
import { findResponse, type StoredResponse } from "./stored-response.ts"

const noPrevious = (id: string): ApiError =>
  new ApiError({
    status: 400,
    code: "previous_response_not_found",
    param: "previous_response_id",
    message: `there is no response ${quoted(id)}. Send the earlier messages in \`input\` instead.`,
  })

/** The response that a call follows, if any, and the messages that come after it. */
export const readInput = Effect.fnUntraced(function* (
  daemon: Daemon,
  own: OwnRequests,
  request: ResponseRequest,
): Effect.fn.Return<{ previous: StoredResponse | undefined; messages: ReadonlyArray<Message> }, Failure> {
  const { previous_response_id: named, user } = request
  const items = itemsOf(request)

  const find = Effect.fnUntraced(function* (id: ResponseId | undefined) {
    const found = yield* findResponse(daemon, own, id)
    if (!user || !found?.customer || found.customer === user) return found
    return yield* badField("user", `${formatId("resp", found.id)} was for another \`user\``)
  })

  let previous: StoredResponse | undefined
  if (named !== undefined) {
    if (request.conversation)
      return yield* badField("conversation", "give `conversation` or `previous_response_id`, not both")
    previous = (yield* find(parseId("resp", named))) ?? (yield* noPrevious(named))
  } else {
    // A client that sends its whole history answers a question by putting its message after it.
    const last = yield* find(parseId("msg", items.at(-2)?.id ?? ""))
    if (last?.question === "open") previous = last
  }

  // Some clients send their history as well as the previous response's id.
  const repeatedUpTo = items.findLastIndex(({ id }) => previous && id === formatId("msg", previous.id))
  const messages: Array<Message> = []
  let referredChars = 0
  for (const [at, item] of items.entries()) {
    const { id = "", role } = item
    if (at <= repeatedUpTo && role !== "system" && role !== "developer") messages.push({ role: "assistant" })
    else if (!isReference(item)) messages.push(messageOf(item))
    else {
      const found = yield* find(parseId("msg", id))
      if (!found) return yield* badField(`input[${at}].id`, `there is no item ${quoted(id)}. Send its text instead.`)
      const content = contentOf(found.reply)
      referredChars += content.length
      if (referredChars > limits.bodyBytes) return yield* tooLarge("text that `input` refers to")
      messages.push({ role: "assistant", content })
    }
  }
  return { previous, messages }
})
