// The village as an OpenAI-compatible model.
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import { EventStream } from "../http/event-stream.ts"
import { ApiError } from "../http/api-error.ts"
import { route, type Routes } from "./route.ts"
import { membersOf } from "../views/members.ts"
import { ChatRequest, submissionOf } from "../openai/chat-request.ts"
import { Completion, completionOf, Unanswered, whyUnanswered } from "../openai/completion.ts"
import { streamCompletion } from "../openai/stream.ts"

const Model = Schema.Struct({
  id: Schema.String,
  object: Schema.Literal("model"),
  created: Schema.Int,
  owned_by: Schema.String,
}).annotate({ identifier: "Model" })

const modelsOf = (workspace: Workspace): ReadonlyArray<typeof Model.Type> =>
  membersOf(workspace).map(({ id }) => ({ id, object: "model", created: 0, owned_by: "village" }))

function noModel(workspace: Workspace, model: string): ApiError {
  const ids = membersOf(workspace).map(({ id }) => id)
  const message = `there is no servant or active judge ${quoted(model)}: ${didYouMean(model, ids) ?? "see /v1/models"}`
  return new ApiError({ status: 404, code: "model_not_found", param: "model", message })
}

const complete = route(
  "Send a request as a chat completion. Hanging up cancels it.",
  HttpApiEndpoint.post("complete", "/v1/chat/completions", {
    payload: ChatRequest,
    success: [Completion, EventStream],
    error: Unanswered,
  }),
  Effect.fnUntraced(function* ({ payload }, { village, intake }) {
    const { model } = payload
    const workspace = yield* village.source.current
    if (!workspace.servants.has(model) && !workspace.judges.has(model)) return yield* noModel(workspace, model)
    const submission = yield* submissionOf(payload, workspace.world.language)
    if (payload.stream) return yield* streamCompletion(intake, submission, payload)

    const result = yield* intake.run(submission)
    const refusal = whyUnanswered(result)
    if (refusal) return yield* refusal
    const completion = completionOf(result, model, yield* Clock.currentTimeMillis)
    return HttpServerResponse.jsonUnsafe(completion, { headers: { "x-request-id": result.request } })
  }),
)

const list = route(
  "The servants and the active judges",
  HttpApiEndpoint.get("models", "/v1/models", {
    success: Schema.Struct({ object: Schema.Literal("list"), data: Schema.Array(Model) }),
  }),
  (_, { village }) =>
    Effect.map(village.source.current, (workspace) => ({ object: "list" as const, data: modelsOf(workspace) })),
)

const retrieve = route(
  "One servant or active judge",
  HttpApiEndpoint.get("model", "/v1/models/:model", { params: { model: Schema.String }, success: Model }),
  Effect.fnUntraced(function* ({ params: { model } }, { village }) {
    const workspace = yield* village.source.current
    return modelsOf(workspace).find(({ id }) => id === model) ?? (yield* noModel(workspace, model))
  }),
)

export const openAiRoutes: Routes = { name: "openai", routes: [complete, list, retrieve] }
