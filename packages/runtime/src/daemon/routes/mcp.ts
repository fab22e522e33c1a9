import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as Schema from "effect/Schema"
import { EventStream } from "../http/event-stream.ts"
import { route, type Routes } from "../http/route.ts"

const load = Effect.promise(() => import("../mcp/http.ts"))

const mcp = (method: "POST" | "GET" | "DELETE", summary: string) =>
  route(
    summary,
    HttpApiEndpoint.make(method)(method.toLowerCase(), "/mcp", { success: [Schema.Unknown, EventStream] }),
    ({ request }, daemon) => Effect.flatMap(load, ({ answerMcp }) => answerMcp(request, daemon)),
  )

const NO_SESSIONS = "Answers 405, which tells an MCP client that nothing lasts between its calls"

export const mcpRoutes: Routes = {
  name: "mcp",
  routes: [mcp("POST", "The village as an MCP server"), mcp("GET", NO_SESSIONS), mcp("DELETE", NO_SESSIONS)],
}
