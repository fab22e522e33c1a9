import { limits } from "@village/core/limits"
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as HttpApiSchema from "effect/http-api/HttpApiSchema"
import * as OpenApi from "effect/http-api/OpenApi"
import { MaxBodySize } from "effect/http/HttpIncomingMessage"
import type { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import type { Delivery } from "../hooks/senders.ts"
import { type ApiError, tooLarge, unreadableBody } from "../http/api-error.ts"
import { forAnyone, routes } from "./group.ts"

const Taken = Schema.Struct({
  request: Schema.optionalKey(Schema.String.annotate({ description: "Missing until `before` has let it be sent" })),
}).pipe(HttpApiSchema.status(202))

const deliver = HttpApiEndpoint.post("deliver", "/hooks/:id", {
  params: { id: Schema.String },
  success: [Taken, Schema.Unknown],
})
  .annotate(OpenApi.Summary, "Start a request from a hook in hooks.json")
  .annotate(OpenApi.Description, "Needs no token of the daemon's. The hook's `verify` says what it needs.")

function readDelivery({ headers, arrayBuffer }: HttpServerRequest): Effect.Effect<Delivery, ApiError> {
  if (Number(headers["content-length"]) > limits.hookBytes) return tooLarge("body", limits.hookBytes)
  return arrayBuffer.pipe(
    Effect.provideService(MaxBodySize, ByteSize.bytes(limits.hookBytes)),
    Effect.mapBoth({
      onSuccess: (body) => ({ headers, body: new Uint8Array(body) }),
      onFailure: (error) => unreadableBody(error, limits.hookBytes),
    }),
  )
}

export const hookRoutes = routes(forAnyone("hooks", deliver), (handlers, { hooks }) =>
  handlers.handle("deliver", ({ params, request }) =>
    Effect.map(hooks.receive(params.id, readDelivery(request)), ({ status, body }) =>
      body ? HttpServerResponse.jsonUnsafe(body, { status }) : HttpServerResponse.empty({ status }),
    ),
  ),
)
