import type { Attachment } from "@village/core/chat/attachment"
import type { AssistantMessage, ChatEndpoint, ChatMessage, JsonSchema, ToolSpec } from "@village/core/chat/chat-model"
import { rewriteSchema } from "@village/core/chat/rewrite-schema"
import * as Function from "effect/Function"
import * as Struct from "effect/Struct"
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParams,
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions"
import type { ReasoningEffort } from "openai/resources/shared"
import { resendable } from "../calls.ts"
import type { HostCapabilities } from "../capabilities.ts"
import { pdfName } from "../files.ts"
import type { HostRequest } from "../forcing.ts"
import { growingBodies } from "../growing-body.ts"
import { dataUrlOf } from "../long-texts.ts"
import { temperatureOf } from "../structured.ts"
import { withToolImagesMoved } from "./tool-images.ts"
import type { Carried } from "./wire.ts"

/** What Gemini takes in place of a thought signature, on a call that another model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } }

/** What DeepSeek takes on a reply whose reasoning we lack: an earlier turn's, or another model's. It refuses "". */
const NO_REASONING = { reasoning_content: " " }

/** Makes request bodies. A prompt and a tool list are encoded once, and any other message once for its turn. */
export function requestEncoder(
  endpoint: ChatEndpoint,
): (request: HostRequest, capabilities: HostCapabilities) => Uint8Array {
  const encodersFor = Function.memoize((capabilities: HostCapabilities) => {
    const json = (message: ChatMessage): string => JSON.stringify(wireMessage(message, endpoint, capabilities))
    const prompt = Function.memoize(json)
    return {
      body: growingBodies({
        field: "messages",
        entriesOf: (messages) => withToolImagesMoved(messages, capabilities),
        encode: (message) => (message.role === "system" ? prompt(message) : isBlank(message) ? "" : json(message)),
      }),
      tools: Function.memoize(
        (tools: ReadonlyArray<ToolSpec>) =>
          `"tools":${JSON.stringify(tools.map((tool) => wireTool(tool, capabilities)))},`,
      ),
    }
  })

  return (request, capabilities) => {
    const encode = encodersFor(capabilities)
    const tools = request.tools.length > 0 ? encode.tools(request.tools) : ""
    const others = JSON.stringify(settings(request, endpoint, capabilities)).slice(1)
    return encode.body(request.messages, `{${tools}${others}`)
  }
}

const isBlank = (message: ChatMessage): boolean =>
  message.role === "assistant" && message.text === "" && message.calls.length === 0

function settings(
  { tools, toolChoice, maxOutputTokens, replySchema, onText, unthinking, topLogprobs, thinkingOff }: HostRequest,
  { model, temperature, effort }: ChatEndpoint,
  capabilities: HostCapabilities,
): Omit<ChatCompletionCreateParams, "messages"> & { readonly chat_template_kwargs: object | undefined } {
  const choice = typeof toolChoice === "string" ? toolChoice : { type: "function" as const, function: toolChoice }
  const schema = replySchema && plainSchema(replySchema, capabilities.refusedKeywords)
  const mustNotReason = capabilities.apis[0] === "completions_without_reasoning" && tools.length > 0
  const usualEffort = mustNotReason || thinkingOff?.includes("reasoning_effort") ? "none" : undefined
  return {
    model,
    max_tokens: capabilities.maxTokens ? maxOutputTokens : undefined,
    max_completion_tokens: capabilities.maxTokens ? undefined : maxOutputTokens,
    temperature: capabilities.temperature ? temperatureOf(temperature, topLogprobs) : undefined,
    logprobs: topLogprobs ? true : undefined,
    top_logprobs: topLogprobs || undefined,
    chat_template_kwargs: thinkingOff?.includes("chat_template_kwargs") ? { enable_thinking: false } : undefined,
    reasoning_effort: unthinking ? undefined : ((effort ?? usualEffort) as ReasoningEffort | undefined),
    tool_choice: tools.length === 0 || choice === "auto" ? undefined : choice,
    response_format: schema && { type: "json_schema", json_schema: { name: "arguments", schema } },
    stream: onText && true,
    stream_options: onText && capabilities.streamOptions ? { include_usage: true } : undefined,
  }
}

const wireTool = (
  { name, description, parameters }: ToolSpec,
  { refusedKeywords }: HostCapabilities,
): ChatCompletionFunctionTool => ({
  type: "function",
  function: {
    name,
    description,
    parameters: refusedKeywords.length > 0 ? plainSchema(parameters, refusedKeywords) : parameters,
  },
})

function wireMessage(
  message: ChatMessage,
  endpoint: ChatEndpoint,
  capabilities: HostCapabilities,
): ChatCompletionMessageParam {
  switch (message.role) {
    case "system":
      return { role: "system", content: message.text }
    case "user": {
      const { text, files } = message
      if (!files?.length) return { role: "user", content: text }
      return { role: "user", content: [...files.map((file) => filePart(file, capabilities)), { type: "text", text }] }
    }
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: message.text }
    case "assistant":
      return wireAssistant(message, endpoint, capabilities)
  }
}

const filePart = (file: Attachment, { fileParts }: HostCapabilities): ChatCompletionContentPart =>
  file.mediaType === "application/pdf" && fileParts
    ? { type: "file", file: { filename: pdfName(file), file_data: dataUrlOf(file) } }
    : { type: "image_url", image_url: { url: dataUrlOf(file) } }

function wireAssistant(
  { text, calls, carry }: AssistantMessage,
  endpoint: ChatEndpoint,
  capabilities: HostCapabilities,
): ChatCompletionMessageParam {
  // A list is what the same model carries over the Responses API.
  const carried = carry?.model === endpoint.id && !Array.isArray(carry.data) ? (carry.data as Carried) : undefined
  const toolCalls = calls.map(resendable).map(({ id, ...call }, position) => ({
    id,
    type: "function" as const,
    function: call,
    extra_content: carried?.extras[position] ?? (capabilities.unsignedCalls ? undefined : UNSIGNED),
  }))
  return {
    role: "assistant",
    content: text || null,
    tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    ...carried?.fields,
    ...(!capabilities.unreasonedReplies && !carried?.fields.reasoning_content && NO_REASONING),
  }
}

/** The schema without these keywords, at any depth. A call's arguments are still checked against the whole of it. */
const plainSchema = (schema: JsonSchema, refused: ReadonlyArray<string>): JsonSchema =>
  rewriteSchema(schema, (part) => {
    // The model could not guess a constant, so it is given as a choice of one.
    const stated = "const" in part && refused.includes("const") ? { ...part, enum: [part.const] } : part
    return Struct.omit(stated, refused)
  })
