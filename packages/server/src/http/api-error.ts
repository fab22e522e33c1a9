// Every way in which a call can go wrong, as a response. The body has OpenAI's shape, so that one shape serves all.
import { mistakesOf } from "@village/core/json/issues"
import { formatPath } from "@village/core/json/mistake"
import { limits } from "@village/core/limits"
import { Invalid, type Problem } from "@village/core/problems/problem"
import { JournalError } from "@village/store/journal/database"
import { CallerIsFull } from "@village/store/journal/new-requests"
import * as Data from "effect/Data"
import { HttpApiSchemaError } from "effect/http-api/HttpApiError"
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware"
import { HttpServerError } from "effect/http/HttpServerError"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import * as SchemaGetter from "effect/SchemaGetter"

export class ApiError extends Data.TaggedError("ApiError")<{
  readonly status: number
  /** For programs to tell errors apart by. */
  readonly code: string
  readonly message: string
  /** The field, header or parameter at fault. */
  readonly param?: string | undefined
  readonly problems?: ReadonlyArray<Problem>
  readonly headers?: Readonly<Record<string, string>>
}> {}

/** `Invalid` is answered with 400, `JournalError` with 503, and an `ApiError` with its own status. */
export type Failure = Invalid | JournalError | ApiError

const isFailure = (error: unknown): error is Failure =>
  error instanceof ApiError || error instanceof Invalid || error instanceof JournalError

export const notFound = (message: string): ApiError => new ApiError({ status: 404, code: "not_found", message })

export const forbidden = (message: string, param?: string): ApiError =>
  new ApiError({ status: 403, code: "forbidden", param, message })

export const badField = (param: string, message: string): ApiError =>
  new ApiError({ status: 400, code: "invalid", param, message })

export const RETRY_SOON = { "retry-after": "1" }

export const tooManyRequests = (message: string): ApiError =>
  new ApiError({ status: 429, code: "too_many_requests", message, headers: RETRY_SOON })

const ErrorBody = Schema.Struct({
  error: Schema.Struct({
    message: Schema.String,
    type: Schema.Literals(["invalid_request_error", "server_error"]),
    code: Schema.String,
    param: Schema.NullOr(Schema.String),
    problems: Schema.optionalKey(
      Schema.Array(Schema.Unknown).annotate({ description: "Each mistake, with its `path`, `place` and `fix`" }),
    ),
  }),
}).annotate({ identifier: "Error" })

export const errorBody = ({ status, message, code, param, problems }: ApiError): typeof ErrorBody.Type => ({
  error: {
    message,
    type: status < 500 ? "invalid_request_error" : "server_error",
    code,
    param: param ?? null,
    ...(problems && { problems }),
  },
})

/** The AI SDK ignores `x-should-retry`, and sends a call again after any 409 or 5xx. Only another status stops it. */
const wouldRetryAnyway = ({ status, headers }: ApiError, userAgent: string): boolean =>
  headers?.["x-should-retry"] === "false" && (status === 409 || status >= 500) && userAgent.includes("ai-sdk")

export const responseTo = (error: ApiError, userAgent = ""): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.jsonUnsafe(errorBody(error), {
    status: wouldRetryAnyway(error, userAgent) ? 422 : error.status,
    headers: error.headers,
  })

export function toApiError(error: Failure): ApiError {
  if (error instanceof ApiError) return error
  if (error instanceof Invalid)
    return new ApiError({ status: 400, code: "invalid", message: error.message, problems: error.problems })
  if (error instanceof CallerIsFull) return tooManyRequests(error.message)
  return new ApiError({ status: 503, code: "journal_unavailable", message: error.message, headers: RETRY_SOON })
}

/** `Failure` as a schema, which makes it the one kind of error that a handler may fail with. */
export const Failure = ErrorBody.pipe(
  Schema.decodeTo(Schema.declare(isFailure), {
    decode: SchemaGetter.forbidden(() => "the daemon only writes errors"),
    encode: SchemaGetter.transform((failure: Failure) => errorBody(toApiError(failure))),
  }),
)

/** Describes responses with one shape of body, from what each status means. */
export const describeErrors = <Body extends Schema.Top>(body: Body, meanings: Readonly<Record<number, string>>) =>
  Object.entries(meanings).map(([status, description]) =>
    Schema.suspend(() => body).annotate({ description, httpApiStatus: Number(status) }),
  )

/** The middleware that turns a handler's failure into its response. */
export class ErrorResponses extends HttpApiMiddleware.Service<ErrorResponses>()("village/ErrorResponses", {
  error: describeErrors(Failure, {
    400: "The input is wrong; `param` names the field",
    401: "The token is missing or wrong",
    403: "The token may not do this, or the Host or Origin is not allowed",
    404: "There is no such thing",
    409: "It conflicts with what is stored",
    413: "The body is too large",
    415: "The body is not JSON",
    429: "Too much work is waiting; see Retry-After",
    500: "The daemon failed, and its standard error says why",
    503: "The daemon is stopping, or cannot use its journal; see Retry-After",
  }),
}) {}

/** Undefined for an unexpected error, which is a bug of ours. */
export function foreseenError(error: unknown): ApiError | undefined {
  if (isFailure(error)) return toApiError(error)
  if (HttpApiSchemaError.is(error) && error.kind !== "Body") return schemaMismatch(error)
  if (!(error instanceof HttpServerError)) return undefined
  const { reason, request } = error
  if (reason._tag === "RouteNotFound")
    return notFound(`there is no route ${request.method} ${request.url.split("?")[0]}. See /openapi.json.`)
  return reason._tag === "RequestParseError" ? unreadableBody(error) : undefined
}

export const unreadableBody = ({ reason }: HttpServerError, limit?: number): ApiError =>
  reason._tag === "RequestParseError" && reason.reason === "BodyTooLarge"
    ? tooLarge("body", limit)
    : new ApiError({ status: 400, code: "invalid", message: "the body could not be read" })

export const tooLarge = (what = "body", limit: number = limits.bodyBytes): ApiError =>
  new ApiError({
    status: 413,
    code: "too_large",
    message: `the ${what} is over the limit of ${limit >> 20} MiB. Send less, or put it in a file that a servant can read.`,
  })

function schemaMismatch({ cause }: HttpApiSchemaError): ApiError {
  const [first] = mistakesOf(cause.issue)
  if (!first?.at.length)
    return new ApiError({ status: 400, code: "invalid", message: "the body must be a JSON object" })
  return badField(formatPath(first.at), first.fix ? `${first.message}: ${first.fix}` : first.message)
}

export const keyConflict = (holder: string): ApiError =>
  new ApiError({
    status: 409,
    code: "idempotency_conflict",
    param: "Idempotency-Key",
    message: `this Idempotency-Key belongs to ${holder}. Use a new key.`,
  })
