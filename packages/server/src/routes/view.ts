import * as Effect from "effect/Effect"
import type * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import type { Daemon } from "../daemon/daemon.ts"
import type { Failure } from "../http/api-error.ts"
import { type Route, route } from "./route.ts"

/** A route whose answer is plain JSON already. It is written as it is: encoding would refuse a key set to undefined. */
export const view = <Endpoint extends HttpApiEndpoint.Constraint>(
  summary: string,
  endpoint: Endpoint,
  read: (
    input: Endpoint["~Request"],
    daemon: Daemon,
  ) => Effect.Effect<HttpApiEndpoint.Success<Endpoint>["Type"], Failure>,
): Route =>
  route(summary, endpoint, (input, daemon) =>
    Effect.map(read(input, daemon), (body) =>
      HttpServerResponse.jsonUnsafe(body, { headers: { "cache-control": "no-store" } }),
    ),
  )
