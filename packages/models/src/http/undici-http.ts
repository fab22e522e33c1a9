// undici stays on the major version inside Node 24, whose WebAssembly parser is the same to the byte. V8 then compiles
// one for both, where a program that also calls `fetch` would otherwise spend 50 ms and 40 MB on a second.
import { type Http, HttpError } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Dispatcher } from "undici"
import Agent from "undici/lib/dispatcher/agent.js"
import { post } from "./post.ts"
import { isLoopback, proxyFor } from "./proxy-settings.ts"

// Callers set the deadlines: undici's own would end a slow model's call at five minutes.
const NO_DEADLINES = { headersTimeout: 0, bodyTimeout: 0 }

/** Keeps connections alive, and honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` for all but this machine's servers. */
export const undiciHttp: Effect.Effect<Http, never, Scope.Scope> = Effect.gen(function* () {
  const direct = yield* closing(Effect.sync(() => new Agent(NO_DEADLINES)))
  if (!proxyFor("http") && !proxyFor("https")) return { post: (request, timeoutMs) => post(direct, request, timeoutMs) }

  const proxied = yield* closing(
    Effect.tryPromise({
      try: async () => (await import("./proxy-agent.ts")).proxyAgent(NO_DEADLINES),
      // The variable's value may hold a password, so the error leaves it out.
      catch: () => new HttpError({ code: "INVALID_PROXY_URL", answered: false }),
    }),
  ).pipe(Effect.result)

  return {
    post: (request, timeoutMs) =>
      isLoopback(request.url)
        ? post(direct, request, timeoutMs)
        : Effect.flatMap(Effect.fromResult(proxied), (agent) => post(agent, request, timeoutMs)),
  }
})

const closing = <E>(open: Effect.Effect<Dispatcher, E>): Effect.Effect<Dispatcher, E, Scope.Scope> =>
  Effect.acquireRelease(open, (agent) => Effect.promise(() => agent.destroy()))
