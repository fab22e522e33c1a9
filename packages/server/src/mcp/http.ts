import { randomUUID } from "node:crypto"
import { createMcpHandler } from "@modelcontextprotocol/server"
import { limits } from "@village/core/limits"
import * as Effect from "effect/Effect"
import type { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import type { Daemon } from "../daemon/daemon.ts"
import type { OwnRequests } from "../daemon/own-requests.ts"
import { mcpServer } from "./server.ts"

const SESSION = "mcp-session-id"
const CallId = Schema.Union([Schema.String, Schema.Finite])

const readMessage = Schema.decodeUnknownOption(
  Schema.fromJsonString(
    Schema.Struct({
      method: Schema.String,
      id: Schema.optionalKey(CallId),
      params: Schema.optionalKey(Schema.Struct({ requestId: Schema.optionalKey(CallId) })),
    }),
  ),
)

/**
 * Clients of the protocol before 2026 cancel a call by sending another, and do not hang up. So each is given a session
 * id. It stands for no state: it only tells one client's call 1 from another client's call 1.
 */
const inFlight = new Map<string, AbortController>()

/** Answers one call. Nothing outlives it, so in a cluster the next may go to any daemon. */
export const answerMcp = Effect.fnUntraced(function* (
  request: HttpServerRequest,
  { village: { source } }: Daemon,
  { caller, run }: OwnRequests,
): Effect.fn.Return<HttpServerResponse.HttpServerResponse, never, Scope.Scope> {
  const { method, headers, url } = request
  // app.ts turns the defect into the usual error for a body that is too large or cut short.
  const body = method === "POST" ? yield* Effect.orDie(request.text) : null
  const message = Option.getOrUndefined(readMessage(body))
  const session = headers[SESSION] ?? randomUUID()
  const keyOf = (call: unknown): string => JSON.stringify([caller, session, String(call)])
  if (message?.method === "notifications/cancelled") inFlight.get(keyOf(message.params?.requestId))?.abort()

  const key = keyOf(message?.id ?? randomUUID())
  const client = new AbortController()
  inFlight.set(key, client)
  const call = new Request(`http://localhost${url}`, { method, headers, body, signal: client.signal })
  // A `Request` that is garbage collected stops passing on its signal, so the scope holds it.
  yield* Effect.acquireRelease(Effect.succeed(call), () =>
    Effect.sync(() => {
      inFlight.delete(key)
      client.abort()
    }),
  )

  const options = { responseMode: "sse", maxRequestBodySize: limits.bodyBytes } as const
  const handler = createMcpHandler(() => mcpServer({ source, caller, run, traceparent: headers.traceparent }), options)
  const response = HttpServerResponse.fromWeb(yield* Effect.promise(() => handler.fetch(call)))
  return message?.method === "initialize" ? HttpServerResponse.setHeader(response, SESSION, session) : response
})
