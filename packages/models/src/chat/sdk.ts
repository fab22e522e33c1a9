// Runs a vendor's SDK over our own HTTP client, so that proxies, size limits and cancellation work as they do elsewhere.
import type { ChatEndpoint, ChatError, ChatReply } from "@village/core/chat/chat-model"
import type { HttpHead } from "@village/core/http/http"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { authHeaders } from "./auth.ts"
import { disconnected, faultError } from "./failure.ts"
import type { Post } from "./long-texts.ts"
import { HostRefusal } from "./negotiate.ts"

/** What both SDKs' clients are made with. */
export interface SdkOptions {
  readonly apiKey: string
  readonly baseURL: string
  readonly maxRetries: number
  readonly timeout: number
  readonly logLevel: "off"
  readonly fetch: (url: string | URL | Request, init?: RequestInit) => Promise<Response>
}

// The stand-in key stops an SDK from looking for one. Retries and the deadline are the caller's.
const SETTINGS = { apiKey: "unused", maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: "off" } as const

/** For a body that is handed to an SDK as bytes. */
export const JSON_BODY = { "content-type": "application/json" }

/** The SDKs add headers from the environment, credentials among them, whatever the host. Only these are let through. */
const SDK_HEADERS = new Set(["accept", "anthropic-version", "content-type", "user-agent"])

/**
 * Makes one request with an SDK, to `url`: the SDKs' own way to make an address loses a base URL's query. A failure is
 * named from what the network did, never from the SDK's own message.
 */
export const callSdk = Effect.fnUntraced(function* (
  endpoint: ChatEndpoint,
  post: Post,
  url: URL,
  call: (options: SdkOptions) => Promise<Result.Result<ChatReply, ChatError>>,
): Effect.fn.Return<ChatReply, ChatError | HostRefusal, Scope.Scope> {
  const signal = yield* Effect.abortSignal
  const run = Effect.runPromiseWith(yield* Effect.context())
  let failed: ChatError | HostRefusal | undefined

  const fetch: SdkOptions["fetch"] = (_, init) =>
    new Promise((respond, reject) => {
      let body: ReadableStreamDefaultController<Uint8Array> | undefined
      const stream = ({ status, headers }: HttpHead) => {
        if (status >= 300) return undefined
        const pieces = new ReadableStream({ start: (opened) => void (body = opened), cancel: () => (body = undefined) })
        respond(new Response(pieces, { headers: { "content-type": String(headers["content-type"]) } }))
        return (bytes: Uint8Array) => {
          body?.enqueue(bytes)
          return undefined
        }
      }
      const allowed = [...new Headers(init?.headers)].filter(([name]) => SDK_HEADERS.has(name))
      const headers = { ...Object.fromEntries(allowed), ...authHeaders(endpoint) }
      const exchange = post(
        { url, headers, body: init?.body as Uint8Array, stream },
        endpoint.requestTimeoutSecs * 1000,
      ).pipe(
        Effect.mapError((error) => disconnected(endpoint, error)),
        Effect.flatMap((response) =>
          response.status < 300 ? Effect.void : Effect.fail(new HostRefusal({ response })),
        ),
        Effect.tapError((error) => Effect.sync(() => (failed = error))),
      )
      run(exchange, { signal }).then(
        () => body?.close(),
        (error: unknown) => (body ? body.error(error) : reject(error)),
      )
    })

  const result = yield* Effect.tryPromise({
    try: () => call({ ...SETTINGS, baseURL: url.origin, fetch }),
    // Both SDKs throw a stream's error event with its body under `error`.
    catch: (thrown) =>
      failed ??
      faultError(
        endpoint,
        Predicate.hasProperty(thrown, "error") && thrown.error
          ? { kind: "error", error: thrown.error }
          : { kind: "nonsense" },
      ),
  })
  return yield* Effect.fromResult(result)
}, Effect.scoped)
