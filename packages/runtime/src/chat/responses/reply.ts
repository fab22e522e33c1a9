import type { ChatEndpoint, ChatError, ChatReply, Listeners, Usage } from "@village/core/chat/chat-model"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { ResponseStreamEvent } from "openai/resources/responses/responses"
import { withDistinctIds } from "../calls.ts"
import { type Fault, faulty } from "../failure.ts"
import { maybe, Opaque, Text, Tokens } from "../fields.ts"
import { carryOf } from "../reasoning.ts"
import { usageFrom } from "../usage.ts"

const Item = Schema.Struct({
  type: Schema.String,
  content: maybe(Schema.Array(Schema.Struct({ text: Text, refusal: Text }))),
  call_id: Text,
  name: Text,
  arguments: Text,
  encrypted_content: Text,
})

const WireUsage = Schema.Struct({
  input_tokens: Tokens,
  input_tokens_details: maybe(Schema.Struct({ cached_tokens: Tokens, cache_write_tokens: Tokens })),
  output_tokens: Tokens,
})

const isResponse = Schema.is(
  Schema.Struct({
    status: Text,
    error: maybe(Opaque),
    incomplete_details: maybe(Schema.Struct({ reason: Text })),
    output: maybe(Schema.Array(Item)),
    usage: maybe(WireUsage),
  }),
)

export function replyOf(response: unknown, endpoint: ChatEndpoint): Result.Result<ChatReply, ChatError> {
  if (!isResponse(response)) return Result.fail(faulty(endpoint, { kind: "nonsense" }))
  const { status, error, output } = response
  const usage = response.usage ? usageOf(response.usage) : undefined
  const fail = (fault: Fault) => Result.fail(faulty(endpoint, fault, usage))
  if (error || status === "failed") return fail({ kind: "error", error: error ?? status })
  if (!output) return fail({ kind: "nonsense" })
  if (response.incomplete_details?.reason === "content_filter") return fail({ kind: "filtered" })
  if (status && status !== "completed" && status !== "incomplete") return fail({ kind: "ended_early" })

  const parts = output.flatMap((item) => (item.type === "message" && item.content) || [])
  const calls = output
    .filter(({ type }) => type === "function_call")
    .map((call) => ({ id: call.call_id ?? "", name: call.name ?? "", arguments: call.arguments ?? "" }))
  return Result.succeed({
    message: {
      role: "assistant",
      text: parts.map(({ text, refusal }) => text ?? refusal ?? "").join(""),
      calls: withDistinctIds(calls),
      ...carryOf(endpoint, output, holdsReasoning),
    },
    cutOff: status === "incomplete",
    usage,
  })
}

/** An item that is only an id would be looked up at the host, which has stored nothing. */
const holdsReasoning = ({ type, encrypted_content, content }: typeof Item.Type): boolean =>
  type === "reasoning" && Boolean(encrypted_content || content?.length)

function usageOf(usage: typeof WireUsage.Type): Usage | undefined {
  const { input_tokens: input, input_tokens_details: details, output_tokens: output } = usage
  return usageFrom({ input, cached: details?.cached_tokens, cacheWrite: details?.cache_write_tokens, output })
}

/** A stream's last event holds the whole response, so only its text is read on the way. */
export async function streamedReplyOf(
  events: AsyncIterable<ResponseStreamEvent>,
  endpoint: ChatEndpoint,
  { onText, onOutput }: Listeners,
): Promise<Result.Result<ChatReply, ChatError>> {
  let result: Result.Result<ChatReply, ChatError> | undefined
  for await (const event of events) {
    if ("delta" in event && typeof event.delta === "string") onOutput?.(event.delta.length)
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        if (typeof event.delta === "string") onText?.(event.delta)
        break
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        result = replyOf(event.response, endpoint)
        break
      case "error":
        return Result.fail(faulty(endpoint, { kind: "error", error: event }))
    }
  }
  return result ?? Result.fail(faulty(endpoint, { kind: "ended_early" }))
}
