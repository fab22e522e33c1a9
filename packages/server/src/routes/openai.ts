// The village as an OpenAI-compatible model.
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import type { Requester } from "@village/runtime/state/requester"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { ownRequests } from "../daemon/own-requests.ts"
import { ApiError } from "../http/api-error.ts"
import { EventStream } from "../http/event-stream.ts"
import { ChatRequest, submissionOf } from "../openai/chat-request.ts"
import { Completion, completionOf, Unanswered, whyUnanswered } from "../openai/completion.ts"
import { factsInMetadata } from "../openai/metadata.ts"
import { streamCompletion } from "../openai/stream.ts"
import { recognise, type Remember, rememberAnswer } from "../openai/transcript.ts"
import type { ListedMember } from "../views/members.ts"
import { asReply } from "../views/reply.ts"
import { forCallers, json, routes } from "./group.ts"

const Model = Schema.Struct({
  id: Schema.String,
  object: Schema.Literal("model"),
  created: Schema.Int,
  owned_by: Schema.String,
}).annotate({ identifier: "Model" })

const modelOf = ({ id }: ListedMember): typeof Model.Type => ({ id, object: "model", created: 0, owned_by: "village" })

function noModel(members: ReadonlyArray<ListedMember>, model: string): ApiError {
  const ids = members.map(({ id }) => id)
  const message = `there is no servant or active judge ${quoted(model)}: ${didYouMean(model, ids) ?? "see /v1/models"}`
  return new ApiError({ status: 404, code: "model_not_found", param: "model", message })
}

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
      const { village } = daemon
      const own = yield* ownRequests(daemon)
      const { model } = payload
      const workspace = yield* village.source.current
      // A caller is refused alike whether or not there is such a member.
      if (own.caller === undefined && !workspace.servants.has(model) && !workspace.judges.has(model))
        return yield* noModel(yield* own.members, model)
      const facts = yield* factsInMetadata(workspace, payload)
      const submission = yield* recognise(village.store, payload, {
        ...(yield* submissionOf(payload)),
        facts,
        caller: own.caller,
      })
      const remember: Remember = (result, content) =>
        rememberAnswer(village.store, payload, submission, result, content)
      const run = (requester?: Requester) =>
        Effect.map(own.run(submission, requester), (result) => asReply(workspace, result))
      if (payload.stream) return yield* streamCompletion(run, payload, remember)

      const result = yield* run()
      const error = whyUnanswered(result)
      if (error) return yield* error
      const completion = completionOf(result, model, yield* Clock.currentTimeMillis)
      yield* remember(result, completion.choices[0]?.message.content ?? "")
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
