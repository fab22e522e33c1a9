import { type Http, HttpError } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Dispatcher } from "undici"
import Agent from "undici/lib/dispatcher/agent.js"
import { post } from "./post.ts"

// Callers set the deadlines: undici's own would end a slow model's call at five minutes.
const NO_DEADLINES = { headersTimeout: 0, bodyTimeout: 0 }
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/

/** Keeps connections alive, and honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` for all but this machine's servers. */
export const undiciHttp: Effect.Effect<Http, never, Scope.Scope> = Effect.gen(function* () {
  const direct = yield* closing(Effect.sync(() => new Agent(NO_DEADLINES)))
  const httpProxy = proxyIn("http_proxy")
  const httpsProxy = proxyIn("https_proxy")
  if (!httpProxy && !httpsProxy) return { post: (request) => post(direct, request) }

  const proxied = yield* closing(
    Effect.tryPromise({
      async try() {
        const { EnvHttpProxyAgent } = await import("undici")
        return new EnvHttpProxyAgent({ ...NO_DEADLINES, httpProxy, httpsProxy })
      },
      // The variable's value may hold a password, so the error leaves it out.
      catch: () => new HttpError({ code: "INVALID_PROXY_URL", answered: false }),
    }),
  ).pipe(Effect.result)

  return {
    post: (request) =>
      LOOPBACK.test(request.url.hostname)
        ? post(direct, request)
        : Effect.flatMap(Effect.fromResult(proxied), (agent) => post(agent, request)),
  }
})

const closing = <E>(open: Effect.Effect<Dispatcher, E>): Effect.Effect<Dispatcher, E, Scope.Scope> =>
  Effect.acquireRelease(open, (agent) => Effect.promise(() => agent.destroy()))

/** As curl reads them: lower case first, and `host:port` means HTTP. */
function proxyIn(variable: string): string {
  const url = process.env[variable] || process.env[variable.toUpperCase()] || ""
  return url === "" || url.includes("://") ? url : `http://${url}`
}
