import type { AssistantMessage, ChatEndpoint, ChatMessage } from "@village/core/chat/chat-model"
import type { ResponseCreateParamsNonStreaming, ResponseInputItem } from "openai/resources/responses/responses"
import type { ReasoningEffort } from "openai/resources/shared"
import { resendable } from "../calls.ts"
import type { HostRequest } from "../forcing.ts"
import { withReasoning } from "../reasoning.ts"
import type { Terms } from "../terms.ts"

export function responsesRequest(
  { messages, tools, toolChoice, maxOutputTokens }: HostRequest,
  endpoint: ChatEndpoint,
  terms: Terms,
): ResponseCreateParamsNonStreaming {
  const choice = typeof toolChoice === "string" ? toolChoice : { type: "function" as const, name: toolChoice.name }
  // Strict mode, the default here, refuses a schema that has an optional parameter.
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    parameters,
    strict: false,
  }))
  return {
    model: endpoint.model,
    // The host keeps nothing, so it hands us its reasoning, encrypted, to send back.
    store: false,
    include: terms.thinking ? ["reasoning.encrypted_content"] : undefined,
    max_output_tokens: maxOutputTokens,
    temperature: terms.temperature ? endpoint.temperature : undefined,
    reasoning: endpoint.effort ? { effort: endpoint.effort as ReasoningEffort } : undefined,
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: offered.length === 0 || choice === "auto" ? undefined : choice,
    input: messages.flatMap((message) => itemsOf(message, endpoint)),
  }
}

function itemsOf(message: ChatMessage, endpoint: ChatEndpoint): Array<ResponseInputItem> {
  switch (message.role) {
    case "system":
    case "user":
      return [{ role: message.role, content: message.text }]
    case "tool":
      return [{ type: "function_call_output", call_id: message.callId, output: message.text }]
    case "assistant":
      return withReasoning(endpoint, message, assistantItems(message))
  }
}

function assistantItems({ text, calls }: AssistantMessage): Array<ResponseInputItem> {
  const made = calls
    .map(resendable)
    .map(({ id, ...call }) => ({ type: "function_call" as const, call_id: id, ...call }))
  return text ? [{ role: "assistant", content: text }, ...made] : made
}
