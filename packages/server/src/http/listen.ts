import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { getSystemErrorMessage } from "node:util"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import { limits } from "@village/core/limits"
import { type Invalid, invalid } from "@village/core/problems/problem"
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import { MaxBodySize } from "effect/http/HttpIncomingMessage"
import type { HttpServerRequest } from "effect/http/HttpServerRequest"
import type { HttpServerResponse } from "effect/http/HttpServerResponse"
import type * as Scope from "effect/Scope"

export type App = Effect.Effect<HttpServerResponse, never, HttpServerRequest | Scope.Scope>

export interface Address {
  readonly host: string
  /** 0 takes any free port. */
  readonly port: number
}

/** How long a last response gets to reach its reader before the connection is cut. */
const LINGER_MS = 500

/** Serves `app` until the scope closes, and gives its URL. */
export const listen = Effect.fnUntraced(function* (
  app: App,
  { host, port }: Address,
): Effect.fn.Return<string, Invalid, Scope.Scope> {
  // Longer than clients and proxies keep an idle connection, so that none sends on one which is just being closed.
  const node = createServer({ keepAliveTimeout: 75_000 })
  const server = yield* NodeHttpServer.make(() => node, {
    host,
    port,
    backlog: 4096,
    gracefulShutdownTimeout: LINGER_MS,
  }).pipe(
    Effect.mapError(({ cause }) => {
      const { errno, message } = cause as NodeJS.ErrnoException
      const why = errno ? getSystemErrorMessage(errno) : message
      return invalid(`cannot listen on ${host}, port ${port}: ${why}`, "Choose another with `--port` or `--host`.")
    }),
  )
  yield* Effect.addFinalizer(() => Effect.sync(() => node.closeAllConnections()))
  yield* Effect.provideService(server.serve(app), MaxBodySize, ByteSize.bytes(limits.bodyBytes))
  return `http://${host.includes(":") ? `[${host}]` : host}:${(node.address() as AddressInfo).port}`
})
