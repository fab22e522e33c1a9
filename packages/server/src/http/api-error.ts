// Every way in which a call can go wrong, as a response. The body has OpenAI's shape, so that one shape serves all.
import { spell } from "@village/core/json/finding"
import { findingsOf } from "@village/core/json/issues"
import { limits } from "@village/core/limits"
import { Invalid, type Problem } from "@village/core/problems/problem"
import * as Data from "effect/Data"
import { HttpApiSchemaError } from "effect/http-api/HttpApiError"
import { HttpServerError } from "effect/http/HttpServerError"
import * as HttpServerResponse from "effect/http/HttpServerResponse"
import * as Schema from "effect/Schema"
import { JournalError } from "@village/store/journal/database"

export class ApiError extends Data.TaggedError("ApiError")<{
  readonly status: number
  /** For programs to tell refusals apart by. */
  readonly code: string
  readonly message: string
  /** The field, header or parameter at fault. */
  readonly param?: string | undefined
  readonly problems?: ReadonlyArray<Problem>
  readonly headers?: Readonly<Record<string, string>>
}> {}

/** `Invalid` is answered with 400, `JournalError` with 503, and an `ApiError` with its own status. */
export type Failure = Invalid | JournalError | ApiError

export const notFound = (message: string): ApiError => new ApiError({ status: 404, code: "not_found", message })

export const badField = (param: string, message: string): ApiError =>
  new ApiError({ status: 400, code: "invalid", param, message })

export const RETRY_SOON = { "retry-after": "1" }

export const ErrorBody = Schema.Struct({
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

/** Describes responses with one shape of body, from what each status means. */
export const describeRefusals = (meanings: Readonly<Record<number, string>>, body: Schema.Codec<unknown> = ErrorBody) =>
  Object.entries(meanings).map(([status, description]) =>
    Schema.suspend(() => body).annotate({ description, httpApiStatus: Number(status) }),
  )

export const errorBody = ({ status, message, code, param, problems }: ApiError): typeof ErrorBody.Type => ({
  error: {
    message,
    type: status < 500 ? "invalid_request_error" : "server_error",
    code,
    param: param ?? null,
    ...(problems && { problems }),
  },
})

export const responseTo = (refusal: ApiError): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.jsonUnsafe(errorBody(refusal), { status: refusal.status, headers: refusal.headers })

export function refusalFor(error: Failure): ApiError {
  if (error instanceof ApiError) return error
  if (error instanceof Invalid)
    return new ApiError({ status: 400, code: "invalid", message: error.message, problems: error.problems })
  return new ApiError({ status: 503, code: "journal_unavailable", message: error.message, headers: RETRY_SOON })
}

/** Undefined for an error that is no caller's doing and was not foreseen. */
export function refusalOf(error: unknown): ApiError | undefined {
  if (error instanceof ApiError || error instanceof Invalid || error instanceof JournalError) return refusalFor(error)
  if (HttpApiSchemaError.is(error) && error.kind !== "Body") return misshapen(error)
  if (!(error instanceof HttpServerError)) return undefined
  const { reason, request } = error
  if (reason._tag === "RouteNotFound")
    return notFound(`there is no route ${request.method} ${request.url.split("?")[0]}. See /openapi.json.`)
  if (reason._tag !== "RequestParseError") return undefined
  return reason.reason === "BodyTooLarge"
    ? tooLarge()
    : new ApiError({ status: 400, code: "invalid", message: "the body could not be read" })
}

export const tooLarge = (): ApiError =>
  new ApiError({
    status: 413,
    code: "too_large",
    message: `the body is over the limit of ${limits.bodyBytes >> 20} MiB. Put the text in a file that a servant can read.`,
  })

function misshapen({ cause }: HttpApiSchemaError): ApiError {
  const [first] = findingsOf(cause.issue)
  if (!first?.at.length)
    return new ApiError({ status: 400, code: "invalid", message: "the body must be a JSON object" })
  return badField(spell(first.at), first.fix ? `${first.message}: ${first.fix}` : first.message)
}
