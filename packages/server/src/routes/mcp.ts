import { lazyImport } from "@village/core/lazy-import"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiSchema from "effect/http-api/HttpApiSchema"
import * as OpenApi from "effect/http-api/OpenApi"
import type { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as Schema from "effect/Schema"
import { ownRequests } from "../daemon/own-requests.ts"
import { describeErrors } from "../http/api-error.ts"
import { EventStream } from "../http/event-stream.ts"
import { forCallers, routes } from "./group.ts"

const load = lazyImport(() => import("../mcp/http.ts"))

const JsonRpcError = Schema.Struct({
  jsonrpc: Schema.Literal("2.0"),
  id: Schema.optionalKey(Schema.Unknown),
  error: Schema.Unknown,
}).annotate({
  identifier: "JsonRpcError",
})

const ERRORS = describeErrors(JsonRpcError, {
  400: "The call is not valid MCP",
  404: "There is no such method",
  405: "Only POST is served",
  406: "Accept must list JSON and event streams",
  415: "The body is not JSON",
})

const responses = { success: [Schema.Unknown, EventStream, HttpApiSchema.Accepted], error: ERRORS } as const
const NO_SESSIONS = "Answers 405, which tells an MCP client that nothing lasts between its calls"

export const mcpRoutes = routes(
  forCallers(
    "mcp",
    HttpApiEndpoint.post("post", "/mcp", responses).annotate(OpenApi.Summary, "The village as an MCP server"),
    HttpApiEndpoint.get("get", "/mcp", responses).annotate(OpenApi.Summary, NO_SESSIONS),
    HttpApiEndpoint.delete("delete", "/mcp", responses).annotate(OpenApi.Summary, NO_SESSIONS),
  ),
  (handlers, daemon) => {
    const answer = ({ request }: { readonly request: HttpServerRequest }) =>
      Effect.flatMap(Effect.zip(load, ownRequests(daemon)), ([{ answerMcp }, own]) => answerMcp(request, daemon, own))
    return handlers.handleAll({ post: answer, get: answer, delete: answer })
  },
)
