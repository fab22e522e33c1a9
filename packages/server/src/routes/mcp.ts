import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiSchema from "effect/http-api/HttpApiSchema"
import * as Schema from "effect/Schema"
import { EventStream } from "../http/event-stream.ts"
import { describeRefusals } from "../http/api-error.ts"
import { route, type Routes } from "./route.ts"

const load = Effect.promise(() => import("../mcp/http.ts"))

const REFUSALS = describeRefusals(
  {
    400: "The call is not valid MCP",
    404: "There is no such method",
    405: "Only POST is served",
    406: "Accept must list JSON and event streams",
    415: "The body is not JSON",
  },
  Schema.Struct({
    jsonrpc: Schema.Literal("2.0"),
    id: Schema.optionalKey(Schema.Unknown),
    error: Schema.Unknown,
  }).annotate({
    identifier: "JsonRpcError",
  }),
)

const mcp = (method: "POST" | "GET" | "DELETE", summary: string) =>
  route(
    summary,
    HttpApiEndpoint.make(method)(method.toLowerCase(), "/mcp", {
      success: [Schema.Unknown, EventStream, HttpApiSchema.Accepted],
      error: REFUSALS,
    }),
    ({ request }, daemon) => Effect.flatMap(load, ({ answerMcp }) => answerMcp(request, daemon)),
  )

const NO_SESSIONS = "Answers 405, which tells an MCP client that nothing lasts between its calls"

export const mcpRoutes: Routes = {
  name: "mcp",
  routes: [mcp("POST", "The village as an MCP server"), mcp("GET", NO_SESSIONS), mcp("DELETE", NO_SESSIONS)],
}
