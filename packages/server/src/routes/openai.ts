// The village as an OpenAI-compatible model.
import type { Requester } from "@village/runtime/state/requester"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { ownRequests } from "../daemon/own-requests.ts"
import { EventStream } from "../http/event-stream.ts"
import { noModel, readCall } from "../openai/call.ts"
import { ChatRequest } from "../openai/chat-request.ts"
import { completionChunks } from "../openai/completion-chunks.ts"
import { Completion, completionOf, contentOf, Unanswered, whyUnanswered } from "../openai/completion.ts"
import { streamAnswer } from "../openai/stream.ts"
import type { ListedMember } from "../views/members.ts"
import { forCallers, json, routes } from "./group.ts"

const Model = Schema.Struct({
  id: Schema.String,
  object: Schema.Literal("model"),
  created: Schema.Int,
  owned_by: Schema.String,
}).annotate({ identifier: "Model" })

const modelOf = ({ id }: ListedMember): typeof Model.Type => ({ id, object: "model", created: 0, owned_by: "village" })

const complete = HttpApiEndpoint.post("complete", "/v1/chat/completions", {
  payload: ChatRequest,
  success: [Completion, EventStream],
  error: Unanswered,
}).annotate(OpenApi.Summary, "Send a request as a chat completion. Hanging up cancels it.")

const list = HttpApiEndpoint.get("models", "/v1/models", {
  success: Schema.Struct({ object: Schema.Literal("list"), data: Schema.Array(Model) }),
}).annotate(OpenApi.Summary, "The servants and the active judges")

const retrieve = HttpApiEndpoint.get("model", "/v1/models/:model", {
  params: { model: Schema.String },
  success: Model,
}).annotate(OpenApi.Summary, "One servant or active judge")

export const openAiRoutes = routes(forCallers("openai", complete, list, retrieve), (handlers, daemon) =>
  handlers.handleAll({
    complete: Effect.fnUntraced(function* ({ payload }) {
      const own = yield* ownRequests(daemon)
      const { submission, reply, remember } = yield* readCall(daemon, own, payload, "messages")
      const run = (requester?: Requester) => Effect.map(own.run(submission, requester), reply)
      const framingOf = (request: string) => Effect.succeed(completionChunks(payload, request))
      if (payload.stream) return yield* streamAnswer({ run, framingOf, remember })

      const result = yield* run()
      yield* whyUnanswered(result) ?? remember(result, contentOf(result))
      const completion = completionOf(result, payload.model)
      return json(completion, { headers: { "x-request-id": result.request } })
    }),
    models: Effect.fnUntraced(function* () {
      const members = yield* (yield* ownRequests(daemon)).members
      return { object: "list" as const, data: members.map(modelOf) }
    }),
    model: Effect.fnUntraced(function* ({ params: { model } }) {
      const members = yield* (yield* ownRequests(daemon)).members
      const member = members.find(({ id }) => id === model)
      return member ? modelOf(member) : yield* noModel(members, model)
    }),
  }),
)
