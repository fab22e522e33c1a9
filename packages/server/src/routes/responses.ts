// The village behind OpenAI's Responses API.
import { quoted } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { ownRequests } from "../daemon/own-requests.ts"
import { notFound } from "../http/api-error.ts"
import { EventStream } from "../http/event-stream.ts"
import { Unanswered } from "../openai/completion.ts"
import { respond } from "../openai/respond.ts"
import { ResponseRequest } from "../openai/response-request.ts"
import { parseId, ResponseBody, responseOf } from "../openai/response.ts"
import { findResponse } from "../openai/stored-response.ts"
import { forCallers, json, routes } from "./group.ts"

const params = { id: Schema.String }

const create = HttpApiEndpoint.post("create", "/v1/responses", {
  payload: ResponseRequest,
  success: [ResponseBody, EventStream],
  error: Unanswered,
}).annotate(OpenApi.Summary, "Send a request as a response. Hanging up cancels it, unless it is in the background.")

const retrieve = HttpApiEndpoint.get("retrieve", "/v1/responses/:id", { params, success: ResponseBody }).annotate(
  OpenApi.Summary,
  "A response as it stands",
)

const cancel = HttpApiEndpoint.post("cancel", "/v1/responses/:id/cancel", { params, success: ResponseBody }).annotate(
  OpenApi.Summary,
  "Cancel a response. One that has ended stays as it is.",
)

export const responseRoutes = routes(forCallers("responses", create, retrieve, cancel), (handlers, daemon) => {
  const find = Effect.fnUntraced(function* (id: string) {
    const found = yield* findResponse(daemon, yield* ownRequests(daemon), parseId("resp", id))
    return found ?? (yield* notFound(`there is no response ${quoted(id)}`))
  })
  const show = (given: string) => Effect.map(find(given), ({ id, echo, result }) => json(responseOf(id, echo, result)))

  return handlers.handleAll({
    create: Effect.fnUntraced(function* ({ payload }) {
      const made = yield* respond(daemon, yield* ownRequests(daemon), payload)
      return "id" in made ? json(made.body, { headers: { "x-request-id": made.id.request } }) : made
    }),
    retrieve: ({ params: { id } }) => show(id),
    cancel: Effect.fnUntraced(function* ({ params: { id } }) {
      const { stored, question } = yield* find(id)
      // Once its question is answered, the request is another response's.
      if (question !== "answered") yield* (yield* ownRequests(daemon)).cancel(stored.id)
      return yield* show(id)
    }),
  })
})
