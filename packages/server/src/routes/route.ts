// A route is an endpoint's description beside its handler. The decoding and /openapi.json both follow the description.
import type * as Effect from "effect/Effect"
import type * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import type { HttpServerResponse } from "effect/http/HttpServerResponse"
import type * as Scope from "effect/Scope"
import type { Daemon } from "../daemon/daemon.ts"
import type { Failure } from "../http/api-error.ts"

/** The scope lasts until the response has been sent, and a caller who hangs up interrupts the handler. */
type Handler<Input, Success> = (
  input: Input,
  daemon: Daemon,
) => Effect.Effect<Success | HttpServerResponse, Failure, Scope.Scope>

export interface Route {
  readonly endpoint: HttpApiEndpoint.Top
  readonly handle: Handler<never, unknown>
}

export interface Routes {
  readonly name: string
  readonly routes: ReadonlyArray<Route>
  /** They need no token. */
  readonly open?: boolean
}

export const route = <Endpoint extends HttpApiEndpoint.Constraint>(
  summary: string,
  endpoint: Endpoint,
  handle: Handler<Endpoint["~Request"], HttpApiEndpoint.Success<Endpoint>["Type"]>,
): Route => ({ endpoint: (endpoint as unknown as HttpApiEndpoint.Top).annotate(OpenApi.Summary, summary), handle })
