import type { AssistantMessage, ChatEndpoint, ChatMessage, ChatRequest, ToolSpec } from "@village/core/chat/chat-model"
import type { ChatCompletionFunctionTool, ChatCompletionMessageParam } from "openai/resources/chat/completions"
import { resendable } from "../calls.ts"
import type { Carried } from "./wire.ts"

const COMMA = Buffer.from(",")
const END = Buffer.from("]}")

/** Makes request bodies. Each message and tool list is encoded once, however many rounds resend it. */
export function requestEncoder(endpoint: ChatEndpoint): (request: ChatRequest) => Uint8Array {
  const messageBytes = once((message: ChatMessage) => Buffer.from(JSON.stringify(wireMessage(message, endpoint))))
  const toolBytes = once((tools: ReadonlyArray<ToolSpec>) =>
    Buffer.from(`"tools":${JSON.stringify(tools.map(wireTool))},`),
  )

  return ({ messages, tools, toolChoice, maxOutputTokens, onText }) => {
    const choice = typeof toolChoice === "string" ? toolChoice : { type: "function", function: toolChoice }
    const settings = JSON.stringify({
      model: endpoint.model,
      max_tokens: maxOutputTokens,
      temperature: endpoint.temperature,
      reasoning_effort: endpoint.effort,
      tool_choice: tools.length === 0 || choice === "auto" ? undefined : choice,
      stream: onText && true,
      stream_options: onText && { include_usage: true },
    })
    const parts = [Buffer.from(`${settings.slice(0, -1)},`)]
    if (tools.length > 0) parts.push(toolBytes(tools))
    parts.push(Buffer.from('"messages":['))
    for (const message of messages) {
      if (message.role !== "assistant" || message.text || message.calls.length > 0)
        parts.push(messageBytes(message), COMMA)
    }
    parts[parts.length - 1] = END
    return Buffer.concat(parts)
  }
}

function once<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const made = new WeakMap<K, V>()
  return (key) => {
    let value = made.get(key)
    if (value === undefined) made.set(key, (value = make(key)))
    return value
  }
}

const wireTool = ({ name, description, parameters }: ToolSpec): ChatCompletionFunctionTool => ({
  type: "function",
  function: { name, description, parameters },
})

function wireMessage(message: ChatMessage, endpoint: ChatEndpoint): ChatCompletionMessageParam {
  switch (message.role) {
    case "system":
    case "user":
      return { role: message.role, content: message.text }
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: message.text }
    case "assistant":
      return wireAssistant(message, endpoint)
  }
}

function wireAssistant({ text, calls, carry }: AssistantMessage, endpoint: ChatEndpoint): ChatCompletionMessageParam {
  const carried = carry?.model === endpoint.id ? (carry.data as Carried) : undefined
  const toolCalls = calls.map(resendable).map(({ id, ...call }, position) => ({
    id,
    type: "function" as const,
    function: call,
    extra_content: carried?.extras[position] ?? undefined,
  }))
  return {
    role: "assistant",
    content: text || null,
    tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    ...carried?.fields,
  }
}
