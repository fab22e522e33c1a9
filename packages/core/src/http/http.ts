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
  readonly body: string | Uint8Array
  /** May return a reader, which then gets the body as it arrives, in place of `text`. */
  readonly stream?: ((head: HttpHead) => BodyReader | undefined) | undefined
}

export interface HttpResponse extends HttpHead {
  readonly text: string
}

export class HttpError extends Data.TaggedError("HttpError")<{
  /** Such as `ECONNREFUSED`, or `RESPONSE_TOO_LARGE`. */
  readonly code: string
  /** The response had begun. */
  readonly answered: boolean
}> {}

export interface Http {
  /** Has no deadline and follows no redirect. Interruption closes the socket. */
  readonly post: (request: HttpRequest) => Effect.Effect<HttpResponse, HttpError>
}
