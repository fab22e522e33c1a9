// Makes one HTTP application, and its OpenAPI description, out of the groups of routes.
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as HttpApi from "effect/http-api/HttpApi"
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiGroup from "effect/http-api/HttpApiGroup"
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware"
import * as OpenApi from "effect/http-api/OpenApi"
import * as HttpRouter from "effect/http/HttpRouter"
import { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import manifest from "../../../package.json" with { type: "json" }
import type { Daemon } from "./daemon/daemon.ts"
import { describeRefusals, ApiError, refusalOf, responseTo } from "./http/api-error.ts"
import type { App } from "./http/listen.ts"
import { route, type Routes } from "./routes/route.ts"
import { screen } from "./http/screen.ts"
import { admitting, Bearer, type Pass, requireToken, type Token } from "./http/token.ts"

export interface AppOptions {
  readonly host: string
  /** More names by which the daemon may be called, such as a proxy's. */
  readonly allowHosts: ReadonlyArray<string>
  readonly pass?: Pass | undefined
  /** Something went wrong that no caller can mend. */
  readonly warn: (message: string) => void
}

const REFUSALS = {
  400: "The input is wrong; `param` names the field",
  401: "The token is missing or wrong",
  403: "The Host or Origin is not allowed",
  404: "There is no such thing",
  409: "It conflicts with what is stored",
  413: "The body is too large",
  415: "The body is not JSON",
  429: "Too much work is waiting; see Retry-After",
  500: "The daemon failed, and its standard error says why",
  503: "The daemon is stopping, or cannot use its journal; see Retry-After",
}

/** In place of the builder's own, which is plain text and names no fix. */
const NOT_JSON = responseTo(
  new ApiError({
    status: 415,
    code: "invalid",
    param: "Content-Type",
    message: "the body must be JSON. Send `Content-Type: application/json`.",
  }),
)

/** Turns a handler's failure into its response. */
class Refusals extends HttpApiMiddleware.Service<Refusals>()("village/Refusals", {
  error: describeRefusals(REFUSALS),
}) {}

function describe(groups: ReadonlyArray<Routes>): HttpApi.HttpApi<string, HttpApiGroup.Top> {
  let api = HttpApi.make("village")
    .annotateMerge(OpenApi.annotations({ title: "Village", version: manifest.version }))
    .annotate(HttpApi.PayloadParseOptions, { reportInput: true }) as unknown as ReturnType<typeof describe>
  for (const { name, routes, open } of groups) {
    const empty = HttpApiGroup.make(name) as unknown as HttpApiGroup.Top
    const group = routes.reduce((sum, { endpoint }) => sum.add(endpoint), empty).middleware(Refusals)
    api = api.add(open ? group : group.middleware(Bearer))
  }
  return api
}

/** The builder checks handlers against an API whose type spells out every route. `route` has checked each already. */
const handlersOf = (api: ReturnType<typeof describe>, { name, routes }: Routes, daemon: Daemon) =>
  HttpApiBuilder.group(
    api,
    name,
    (handlers) =>
      handlers.handleAll(
        Object.fromEntries(
          routes.map(({ endpoint, handle }) => [endpoint.identifier, (input: never) => handle(input, daemon)]),
        ) as never,
      ) as never,
  ) as Layer.Layer<HttpApiGroup.ToService<string, HttpApiGroup.Top>, never, Bearer | Refusals>

export const makeApp = Effect.fnUntraced(function* (
  daemon: Daemon,
  listed: ReadonlyArray<Routes>,
  token: Token,
  { host, allowHosts, pass, warn }: AppOptions,
): Effect.fn.Return<App, never, Scope.Scope> {
  const description = route(
    "This description",
    HttpApiEndpoint.get("openapi", "/openapi.json", { success: Schema.Unknown }),
    () => Effect.sync(() => HttpServerResponse.jsonUnsafe(OpenApi.fromApi(api))),
  )
  const groups: ReadonlyArray<Routes> = [...listed, { name: "description", routes: [description] }]
  const api = describe(groups)

  function answer(cause: Cause.Cause<unknown>): Effect.Effect<HttpServerResponse.HttpServerResponse> {
    if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt
    const refusal = refusalOf(Cause.squash(cause))
    if (!refusal) warn(`a call failed unexpectedly: ${Cause.pretty(cause)}`)
    const message = "the daemon failed. Its standard error says why."
    return Effect.succeed(responseTo(refusal ?? new ApiError({ status: 500, code: "internal", message })))
  }

  const refusals = Layer.succeed(Refusals, (handler) =>
    Effect.catchCause(
      Effect.map(handler, (response) => (response.status === NOT_JSON.status ? NOT_JSON : response)),
      answer,
    ),
  )
  const router = yield* HttpApiBuilder.layer(api).pipe(
    Layer.provide(groups.map((group) => handlersOf(api, group, daemon)).reduce((all, one) => Layer.merge(all, one))),
    Layer.provide([requireToken(admitting(token, pass)), refusals, NodeHttpServer.layerHttpServices]),
    HttpRouter.toHttpEffect,
  )
  const routed = Effect.catchCause(router, answer)
  const refusalFor = screen(host, allowHosts)
  return HttpServerRequest.use(({ headers }) => {
    const refusal = refusalFor(headers)
    return refusal ? Effect.succeed(responseTo(refusal)) : routed
  })
})
