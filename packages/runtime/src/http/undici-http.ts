import { type Http, HttpError, type HttpHead, type HttpResponse } from "@village/core/http/http"
import { limits } from "@village/core/limits"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Dispatcher, EnvHttpProxyAgent } from "undici"

const decoder = new TextDecoder()
const tooLarge = Object.assign(new Error("the response is too large"), { code: "RESPONSE_TOO_LARGE" })
const interrupted = new Error("interrupted")

/** Keeps connections alive, and honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. */
export const undiciHttp: Effect.Effect<Http, never, Scope.Scope> = Effect.acquireRelease(
  // Callers set the deadlines: undici's own would end a slow model's call at five minutes.
  Effect.sync(() => new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 })),
  (agent) => Effect.promise(() => agent.destroy()),
).pipe(Effect.map(httpOn))

// `dispatch` is what `undici.request` is built on. It spares each call a stream, a promise and an abort signal.
function httpOn(agent: Dispatcher): Http {
  return {
    post: ({ url, headers, body, stream }) =>
      Effect.callback<HttpResponse, HttpError>((resume) => {
        const chunks: Array<Uint8Array> = []
        let controller: Dispatcher.DispatchController | undefined
        let head: HttpHead | undefined
        let read: ((bytes: Uint8Array) => void) | undefined
        let size = 0
        let stopped = false

        agent.dispatch(
          { origin: url.origin, path: url.pathname + url.search, method: "POST", headers, body },
          {
            onRequestStart(started) {
              controller = started
              if (stopped) started.abort(interrupted)
            },
            onResponseStart(_, status, received) {
              if (status < 200) return
              head = { status, headers: received }
              read = stream?.(head)
            },
            onResponseData(reading, bytes) {
              size += bytes.length
              if (size > limits.responseBytes) reading.abort(tooLarge)
              else if (read) read(bytes)
              else chunks.push(bytes)
            },
            onResponseEnd() {
              if (head) resume(Effect.succeed({ ...head, text: decoder.decode(Buffer.concat(chunks)) }))
            },
            onResponseError(_, error: NodeJS.ErrnoException) {
              if (!stopped) resume(Effect.fail(new HttpError({ code: error.code ?? error.name, answered: !!head })))
            },
          },
        )

        return Effect.sync(() => {
          stopped = true
          controller?.abort(interrupted)
        })
      }),
  }
}
