// Makes one HTTP application, and its OpenAPI description, out of the groups of routes.
import { maxHeaderSize } from "node:http"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Array from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as HttpRouter from "effect/http/HttpRouter"
import { HttpServerRequest } from "effect/http/HttpServerRequest"
import type { HttpServerResponse } from "effect/http/HttpServerResponse"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import manifest from "../../../package.json" with { type: "json" }
import type { Daemon } from "./daemon/daemon.ts"
import { requireToken } from "./http/access.ts"
import { ApiError, ErrorResponses, foreseenError, responseTo } from "./http/api-error.ts"
import { headerChecker } from "./http/check-headers.ts"
import type { App } from "./http/listen.ts"
import type { Identify } from "./http/token-holders.ts"
import { a2aRoutes, agentCardRoutes } from "./routes/a2a.ts"
import { approvalRoutes } from "./routes/approvals.ts"
import { consoleRoutes } from "./routes/console.ts"
import { deletionRoutes } from "./routes/deletion.ts"
import { emptyApi, forOwner, json, routes } from "./routes/group.ts"
import { exchangeRoutes } from "./routes/exchanges.ts"
import { historyRoutes } from "./routes/history.ts"
import { hookRoutes } from "./routes/hooks.ts"
import { inboxRoutes } from "./routes/inbox.ts"
import { judgeRoutes } from "./routes/judges.ts"
import { mcpRoutes } from "./routes/mcp.ts"
import { meRoutes } from "./routes/me.ts"
import { healthRoutes, metricsRoutes } from "./routes/monitoring.ts"
import { openAiRoutes } from "./routes/openai.ts"
import { requestRoutes } from "./routes/requests.ts"
import { responseRoutes } from "./routes/responses.ts"
import { statsRoutes } from "./routes/stats.ts"
import { villageRoutes } from "./routes/village.ts"

export interface AppOptions {
  readonly host: string
  /** More names by which the daemon may be called, such as a proxy's. */
  readonly allowHosts: ReadonlyArray<string>
  /** Something went wrong that no caller can mend. */
  readonly warn: (message: string) => void
}

const openapi = HttpApiEndpoint.get("openapi", "/openapi.json", { success: Schema.Unknown }).annotate(
  OpenApi.Summary,
  "This description",
)

const descriptionRoutes = routes(forOwner("description", openapi), (handlers) =>
  handlers.handle("openapi", () => Effect.sync((): unknown => json(describeApi()))),
)

/** In the order in which /openapi.json lists them. */
const ALL_ROUTES = [
  requestRoutes,
  historyRoutes,
  exchangeRoutes,
  deletionRoutes,
  statsRoutes,
  inboxRoutes,
  approvalRoutes,
  villageRoutes,
  judgeRoutes,
  openAiRoutes,
  responseRoutes,
  mcpRoutes,
  hookRoutes,
  agentCardRoutes,
  a2aRoutes,
  meRoutes,
  healthRoutes,
  metricsRoutes,
  consoleRoutes,
  descriptionRoutes,
] as const

export const api = emptyApi
  .annotateMerge(OpenApi.annotations({ title: "Village", version: manifest.version }))
  .add(...Array.map(ALL_ROUTES, ({ group }) => group))

const describeApi = (): OpenApi.OpenAPISpec => OpenApi.fromApi(api)

/** In place of the builder's own, which is plain text and names no fix. */
const NOT_JSON = responseTo(
  new ApiError({
    status: 415,
    code: "invalid",
    param: "Content-Type",
    message: "the body must be JSON. Send `Content-Type: application/json`.",
  }),
)

const HOOK_URL = /^\/hooks\/[\w-]+\/?(\?|$)/

export const makeApp = Effect.fnUntraced(function* (
  daemon: Daemon,
  identify: Identify,
  { host, allowHosts, warn }: AppOptions,
): Effect.fn.Return<App, never, Scope.Scope> {
  function answer(cause: Cause.Cause<unknown>): Effect.Effect<HttpServerResponse, never, HttpServerRequest> {
    if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt
    const error = foreseenError(Cause.squash(cause))
    if (!error) warn(`a call failed unexpectedly: ${Cause.pretty(cause)}`)
    const message = "the daemon failed. Its standard error says why."
    return HttpServerRequest.useSync(({ headers }) =>
      responseTo(error ?? new ApiError({ status: 500, code: "internal", message }), headers["user-agent"]),
    )
  }

  const errorResponses = Layer.succeed(ErrorResponses, (handler) =>
    Effect.catchCause(
      Effect.map(handler, (response) => (response.status === NOT_JSON.status ? NOT_JSON : response)),
      answer,
    ),
  )
  const router = yield* HttpApiBuilder.layer(api).pipe(
    Layer.provide(Array.map(ALL_ROUTES, ({ handlers }) => handlers(daemon))),
    Layer.provide([requireToken(identify), errorResponses, NodeHttpServer.layerHttpServices]),
    HttpRouter.toHttpEffect,
    // A customer's id or a conversation's name may be longer than the router's default of 100.
    Effect.provideService(HttpRouter.RouterConfig, { maxParamLength: maxHeaderSize }),
  )
  const routed = Effect.catchCause(router, answer)
  const checkHeaders = headerChecker(host, allowHosts)
  return HttpServerRequest.use(({ headers, method, url }) => {
    // A hook comes by whatever name a proxy has, and no other site's page could sign one.
    const error = method === "POST" && HOOK_URL.test(url) ? undefined : checkHeaders(headers)
    return error ? Effect.succeed(responseTo(error)) : routed
  })
})
