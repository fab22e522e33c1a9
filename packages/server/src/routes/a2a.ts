import { lazyImport } from "@village/core/lazy-import"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import { A2A_PATH, publicCardOf } from "../a2a/card.ts"
import { ownRequests } from "../daemon/own-requests.ts"
import { EventStream } from "../http/event-stream.ts"
import { forAnyone, forCallers, routes, uncached } from "./group.ts"

const load = lazyImport(() => import("../a2a/http.ts"))

const card = HttpApiEndpoint.get("card", "/.well-known/agent-card.json", { success: Schema.Unknown }).annotate(
  OpenApi.Summary,
  "The A2A agent card, which names no member",
)

const call = HttpApiEndpoint.post("call", A2A_PATH, { success: [Schema.Unknown, EventStream] }).annotate(
  OpenApi.Summary,
  "The village as an A2A agent, over JSON-RPC",
)

export const agentCardRoutes = routes(forAnyone("agentCard", card), (handlers) =>
  handlers.handle("card", ({ request }) => Effect.sync((): unknown => uncached(publicCardOf(request.headers)))),
)

export const a2aRoutes = routes(forCallers("a2a", call), (handlers, daemon) =>
  handlers.handle(
    "call",
    Effect.fnUntraced(function* ({ request }) {
      const { answerA2a } = yield* load
      return yield* answerA2a(request, { ...daemon, own: yield* ownRequests(daemon) })
    }),
  ),
)
