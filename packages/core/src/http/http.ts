// What the chat providers and the decision models need of an HTTP client. The runtime supplies it.
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

export interface HttpHead {
  readonly status: number
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | ReadonlyArray<string> | undefined>>
}

/** Gets a body as it arrives. After `"enough"`, the response ends soon even if the server keeps it open. */
export type BodyReader = (bytes: Uint8Array) => "enough" | undefined

export interface HttpRequest {
  readonly url: URL
  readonly headers: Readonly<Record<string, string>>
  /** A list is sent as one body, so that requests can share a piece. */
  readonly body: string | Uint8Array | Array<Uint8Array>
  /** May return a reader, which then gets the body as it arrives, in place of `text`. */
  readonly stream?: ((head: HttpHead) => BodyReader | undefined) | undefined
}

export interface HttpResponse extends HttpHead {
  readonly text: string
}

export class HttpError extends Data.TaggedError("HttpError")<{
  /** Such as `ECONNREFUSED`, or our own `RESPONSE_TOO_LARGE` and `TIMEOUT`. */
  readonly code: string
  /** The response had begun. */
  readonly answered: boolean
}> {}

export interface Http {
  /** Follows no redirect. Interruption closes the socket, and so does a silence of `timeoutMs`. */
  readonly post: (request: HttpRequest, timeoutMs?: number) => Effect.Effect<HttpResponse, HttpError>
}

/** The address of `path` under a base URL, whose query is kept: Azure needs its `api-version`. */
export function urlUnder(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl)
  url.pathname = url.pathname.replace(/\/?$/, path)
  return url
}
