// A request's result, in the shapes that OpenAI's clients read.
import { timeOf } from "@village/core/requests/request-id"
import type { RequestResult } from "@village/core/requests/result"
import * as Schema from "effect/Schema"
import { ApiError, describeErrors, Failure } from "../http/api-error.ts"
import { asWarnings, shortfallsOf } from "../views/shortfalls.ts"

export const Completion = Schema.Struct({
  id: Schema.String.annotate({ description: "`chatcmpl-` and the request's id" }),
  object: Schema.Literal("chat.completion"),
  created: Schema.Int,
  model: Schema.String,
  choices: Schema.Array(
    Schema.Struct({
      index: Schema.Int,
      message: Schema.Struct({ role: Schema.Literal("assistant"), content: Schema.String, refusal: Schema.Null }),
      finish_reason: Schema.Literals(["stop", "length"]),
      logprobs: Schema.Null,
    }),
  ),
  usage: Schema.Struct({
    prompt_tokens: Schema.Int,
    completion_tokens: Schema.Int,
    total_tokens: Schema.Int,
    prompt_tokens_details: Schema.Struct({ cached_tokens: Schema.Int }),
  }),
  warnings: Schema.optionalKey(
    Schema.Array(Schema.String).annotate({ description: "Each way in which the answer is not so, or not whole" }),
  ),
}).annotate({ identifier: "ChatCompletion" })
export type Completion = typeof Completion.Type

export const createdOf = (request: string): number => Math.floor(timeOf(request) / 1000)

export const headOf = (request: string, model: string): Pick<Completion, "id" | "created" | "model"> => ({
  id: `chatcmpl-${request}`,
  created: createdOf(request),
  model,
})

export const finishOf = ({ truncated }: RequestResult): "stop" | "length" => (truncated ? "length" : "stop")

export function warningsOf(result: RequestResult): Pick<Completion, "warnings"> {
  const warnings = shortfallsOf(result)
  return warnings.length > 0 ? { warnings } : {}
}

/** What follows the answer in the text. JSON has to stay JSON, and `finish_reason` already tells of a reply cut short. */
export function postscriptOf(result: RequestResult): string {
  if (result.output !== undefined || result.outputs !== undefined) return ""
  const warnings = asWarnings(shortfallsOf({ ...result, truncated: false }))
  return warnings && `\n\n${warnings}`
}

export const contentOf = (result: RequestResult): string => result.answer + postscriptOf(result)

export const usageOf = ({
  usage: { inputTokens, cachedTokens, outputTokens },
}: RequestResult): Completion["usage"] => ({
  prompt_tokens: inputTokens,
  completion_tokens: outputTokens,
  total_tokens: inputTokens + outputTokens,
  prompt_tokens_details: { cached_tokens: cachedTokens },
})

export const completionOf = (result: RequestResult, model: string): Completion => ({
  ...headOf(result.request, model),
  object: "chat.completion",
  choices: [
    {
      index: 0,
      message: { role: "assistant", content: contentOf(result), refusal: null },
      finish_reason: finishOf(result),
      logprobs: null,
    },
  ],
  usage: usageOf(result),
  ...warningsOf(result),
})

const STATUSES = { budget_exhausted: 402, cancelled: 409, undecided: 422, failed: 502, running: 503, timeout: 504 }

export const Unanswered = describeErrors(
  Failure,
  Object.fromEntries(Object.entries(STATUSES).map(([status, code]) => [code, `The request's status is \`${status}\``])),
)

/** Undefined for a request that was answered. */
export function whyUnanswered({ status, error, request }: RequestResult): ApiError | undefined {
  if (status === "answered") return undefined
  // The village has retried what was worth retrying. A client's own retry would pay for the whole tree again.
  const headers = { "x-should-retry": "false", "x-request-id": request }
  return new ApiError({ status: STATUSES[status], code: status, message: error ?? status, headers })
}
