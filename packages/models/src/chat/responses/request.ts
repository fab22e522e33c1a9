import type { Attachment } from "@village/core/chat/attachment"
import type { AssistantMessage, ChatEndpoint, ChatMessage } from "@village/core/chat/chat-model"
import * as Function from "effect/Function"
import type { ResponseCreateParams, ResponseIncludable, ResponseInputItem } from "openai/resources/responses/responses"
import type { ReasoningEffort } from "openai/resources/shared"
import { resendable } from "../calls.ts"
import type { HostCapabilities } from "../capabilities.ts"
import { pdfName } from "../files.ts"
import type { HostRequest } from "../forcing.ts"
import { growingBodies } from "../growing-body.ts"
import { dataUrlOf } from "../long-texts.ts"
import { carriedParts, inPlace } from "../reasoning.ts"
import { temperatureOf } from "../structured.ts"

/** Makes request bodies. A message is encoded once for its turn. */
export function requestEncoder(
  endpoint: ChatEndpoint,
): (request: HostRequest, capabilities: HostCapabilities) => Uint8Array {
  const bodiesFor = Function.memoize(({ phase }: HostCapabilities) =>
    growingBodies({
      field: "input",
      entriesOf: (messages) => messages,
      encode: (message) =>
        itemsOf(message, endpoint)
          .map((item) => JSON.stringify(phase ? item : { ...item, phase: undefined }))
          .join(","),
    }),
  )
  return (request, capabilities) =>
    bodiesFor(capabilities)(request.messages, JSON.stringify(settings(request, endpoint, capabilities)))
}

function settings(
  { tools, toolChoice, maxOutputTokens, replySchema, onText, topLogprobs, thinkingOff }: HostRequest,
  endpoint: ChatEndpoint,
  capabilities: HostCapabilities,
): Omit<ResponseCreateParams, "input"> {
  const choice = typeof toolChoice === "string" ? toolChoice : { type: "function" as const, name: toolChoice.name }
  // Strict mode, the default here, refuses a schema that has an optional parameter.
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    parameters,
    strict: false,
  }))
  const effort = endpoint.effort ?? (thinkingOff?.includes("reasoning_effort") ? "none" : undefined)
  const include: Array<ResponseIncludable> = []
  // The host keeps nothing, so it hands us its reasoning, encrypted, to send back.
  if (capabilities.thinking) include.push("reasoning.encrypted_content")
  if (topLogprobs) include.push("message.output_text.logprobs")
  return {
    model: endpoint.model,
    store: false,
    include: include.length > 0 ? include : undefined,
    top_logprobs: topLogprobs || undefined,
    max_output_tokens: maxOutputTokens,
    temperature: capabilities.temperature ? temperatureOf(endpoint.temperature, topLogprobs) : undefined,
    reasoning: effort ? { effort: effort as ReasoningEffort } : undefined,
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: offered.length === 0 || choice === "auto" ? undefined : choice,
    text: replySchema && { format: { type: "json_schema", name: "arguments", schema: replySchema, strict: false } },
    stream: onText && true,
  }
}

function itemsOf(message: ChatMessage, endpoint: ChatEndpoint): Array<ResponseInputItem> {
  switch (message.role) {
    case "system":
    case "user":
      return [{ role: message.role, content: contentOf(message) }]
    case "tool":
      return [{ type: "function_call_output", call_id: message.callId, output: contentOf(message) }]
    case "assistant":
      return assistantItems(message, endpoint)
  }
}

const contentOf = ({ text, files }: Exclude<ChatMessage, AssistantMessage>) =>
  files?.length ? [...files.map(filePart), { type: "input_text" as const, text }] : text

const filePart = (file: Attachment) =>
  file.mediaType === "application/pdf"
    ? { type: "input_file" as const, filename: pdfName(file), file_data: dataUrlOf(file) }
    : { type: "input_image" as const, image_url: dataUrlOf(file), detail: "auto" as const }

function assistantItems(message: AssistantMessage, endpoint: ChatEndpoint): Array<ResponseInputItem> {
  const { text, calls } = message
  if (text === "" && calls.length === 0) return []
  const carried = carriedParts<ResponseInputItem>(endpoint, message)
  const made: Array<ResponseInputItem> = calls
    .map(resendable)
    .map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call }))
  // Messages that came with a phase are carried as they were. One with no calls, as in the history, was an answer.
  if (text === "" || carried.some(([, item]) => "role" in item)) return inPlace(carried, made)
  const phase = calls.length === 0 ? "final_answer" : undefined
  return inPlace(carried, [{ role: "assistant", content: text, phase }, ...made])
}
