// A request, as the Responses API shows it.
import type { RequestResult } from "@village/core/requests/result"
import * as Schema from "effect/Schema"
import { Completion, contentOf, createdOf, warningsOf } from "./completion.ts"
import type { Echo } from "./response-request.ts"

/** A request is one response up to its first question for the user, and another after each answer. */
export interface ResponseId {
  readonly request: string
  /** How many of its questions had been answered. */
  readonly answers: number
}

/** A response is a `resp`, and its one message is a `msg`. */
type IdKind = "resp" | "msg"

export const formatId = (kind: IdKind, { request, answers }: ResponseId): string =>
  `${kind}_${request}${answers > 0 ? `_${answers}` : ""}`

export function parseId(kind: IdKind, id: string): ResponseId | undefined {
  const [, given, request, answers = 0] = /^([a-z]+)_([\da-z]+)(?:_([1-9]\d*))?$/.exec(id) ?? []
  return given === kind && request ? { request, answers: Number(answers) } : undefined
}

const OutputText = Schema.Struct({
  type: Schema.Literal("output_text"),
  text: Schema.String,
  annotations: Schema.Array(Schema.Unknown),
})

const OutputMessage = Schema.Struct({
  type: Schema.Literal("message"),
  id: Schema.String,
  role: Schema.Literal("assistant"),
  status: Schema.Literals(["in_progress", "completed", "incomplete"]),
  content: Schema.Array(OutputText),
})

export const ResponseBody = Schema.Struct({
  id: Schema.String.annotate({ description: "`resp_` and the request's id" }),
  object: Schema.Literal("response"),
  created_at: Schema.Int,
  status: Schema.Literals(["in_progress", "completed", "incomplete", "cancelled", "failed"]),
  output: Schema.Array(OutputMessage),
  error: Schema.NullOr(Schema.Struct({ code: Schema.String, message: Schema.String })),
  incomplete_details: Schema.NullOr(Schema.Struct({ reason: Schema.Literal("max_output_tokens") })),
  usage: Schema.NullOr(
    Schema.Struct({
      input_tokens: Schema.Int,
      input_tokens_details: Schema.Struct({ cached_tokens: Schema.Int }),
      output_tokens: Schema.Int,
      output_tokens_details: Schema.Struct({ reasoning_tokens: Schema.Int }),
      total_tokens: Schema.Int,
    }),
  ),
  warnings: Completion.fields.warnings,
  model: Schema.String,
  instructions: Schema.NullOr(Schema.String),
  previous_response_id: Schema.NullOr(Schema.String),
  text: Schema.Unknown,
  metadata: Schema.Record(Schema.String, Schema.Unknown),
  user: Schema.NullOr(Schema.String),
  store: Schema.Boolean,
  background: Schema.Boolean,
  // Clients in typed languages refuse a response without these.
  tools: Schema.Array(Schema.Unknown),
  tool_choice: Schema.Literal("auto"),
  parallel_tool_calls: Schema.Boolean,
}).annotate({ identifier: "Response" })
export type ResponseBody = typeof ResponseBody.Type

export const partOf = (text: string): typeof OutputText.Type => ({ type: "output_text", text, annotations: [] })

export const emptyMessage = (id: ResponseId): typeof OutputMessage.Type => ({
  type: "message",
  id: formatId("msg", id),
  role: "assistant",
  status: "in_progress",
  content: [],
})

export const inProgress = (id: ResponseId, echo: Echo): ResponseBody => ({
  id: formatId("resp", id),
  object: "response",
  created_at: createdOf(id.request),
  status: "in_progress",
  output: [],
  error: null,
  incomplete_details: null,
  usage: null,
  model: echo.model,
  instructions: echo.instructions ?? null,
  previous_response_id: echo.previous_response_id ?? null,
  text: { format: echo.text?.format ?? { type: "text" } },
  metadata: echo.metadata ?? {},
  user: echo.user ?? null,
  store: echo.store ?? true,
  background: echo.background ?? false,
  tools: [],
  tool_choice: "auto",
  parallel_tool_calls: true,
})

const usageOf = ({ usage: { inputTokens, cachedTokens, outputTokens } }: RequestResult): ResponseBody["usage"] => ({
  input_tokens: inputTokens,
  input_tokens_details: { cached_tokens: cachedTokens },
  output_tokens: outputTokens,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: inputTokens + outputTokens,
})

export function responseOf(id: ResponseId, echo: Echo, result: RequestResult, text = contentOf(result)): ResponseBody {
  const { status, error = status, truncated } = result
  if (status === "running") return inProgress(id, echo)
  const ended = { ...inProgress(id, echo), usage: usageOf(result) }
  if (status === "cancelled") return { ...ended, status }
  if (status !== "answered") return { ...ended, status: "failed", error: { code: status, message: error } }
  const finish = truncated ? "incomplete" : "completed"
  return {
    ...ended,
    status: finish,
    output: [{ ...emptyMessage(id), status: finish, content: [partOf(text)] }],
    incomplete_details: truncated ? { reason: "max_output_tokens" } : null,
    ...warningsOf(result),
  }
}
