import type * as Api from "@anthropic-ai/sdk/resources/messages"
import { DEFAULT_OUTPUT_CAP } from "@village/core/budget/budget"
import type { Attachment } from "@village/core/chat/attachment"
import type { AssistantMessage, ChatEndpoint, ChatMessage } from "@village/core/chat/chat-model"
import { parseObject, resendable } from "../calls.ts"
import type { HostCapabilities } from "../capabilities.ts"
import type { HostRequest } from "../forcing.ts"
import { growingBodies } from "../growing-body.ts"
import { markOf } from "../long-texts.ts"
import { carriedParts, inPlace } from "../reasoning.ts"

const CACHE = { type: "ephemeral" } as const

/** Messages in a row from one side, such as all the results of one round. */
interface Turn {
  readonly role: "user" | "assistant"
  readonly messages: Array<ChatMessage>
  /** Whether it ends with a cache mark. */
  marked: boolean
}

/** Makes request bodies. A turn is encoded again only when it gains a message, or gains or loses its cache mark. */
export function requestEncoder(
  endpoint: ChatEndpoint,
): (request: HostRequest, capabilities: HostCapabilities) => Uint8Array {
  const body = growingBodies({
    field: "messages",
    entriesOf: turnsOf,
    encode: (turn) => JSON.stringify(wireTurn(turn, endpoint)),
    isSame: ({ messages, marked }, earlier) =>
      marked === earlier.marked &&
      messages.length === earlier.messages.length &&
      messages.every((message, index) => message === earlier.messages[index]),
  })
  return (request, capabilities) => body(request.messages, JSON.stringify(settings(request, endpoint, capabilities)))
}

function settings(
  { messages, tools, toolChoice, maxOutputTokens, unthinking, onText }: HostRequest,
  endpoint: ChatEndpoint,
  capabilities: HostCapabilities,
): Omit<Api.MessageCreateParams, "messages"> & { readonly temperature: number | undefined } {
  const effort = endpoint.effort as Api.OutputConfig["effort"]
  const system = messages[0]?.role === "system" ? textBlocks(messages[0].text) : []
  const offered = tools.map(({ name, description, parameters }): Api.Tool => ({
    name,
    description,
    input_schema: { ...parameters, type: "object" },
  }))
  // This is what every turn of the servant shares.
  markLast(system.length > 0 ? system : offered)

  // A model can't both think and be made to call a tool, and while it thinks it takes no temperature.
  const thinks = effort !== undefined && capabilities.thinking && !unthinking && typeof toolChoice === "string"
  return {
    model: endpoint.model,
    // Anthropic insists on a cap. Its models think by default, and their thinking counts against it.
    max_tokens: maxOutputTokens ?? DEFAULT_OUTPUT_CAP,
    temperature: capabilities.temperature && !thinks ? endpoint.temperature : undefined,
    thinking: thinks ? { type: "adaptive" } : undefined,
    output_config: effort ? { effort } : undefined,
    system: system.length > 0 ? system : undefined,
    tools: offered.length > 0 ? offered : undefined,
    tool_choice: offered.length > 0 ? choiceOf(toolChoice) : undefined,
    stream: onText && true,
  }
}

function choiceOf(choice: HostRequest["toolChoice"]): Api.ToolChoice | undefined {
  if (typeof choice === "object") return { type: "tool", name: choice.name }
  return choice === "none" ? { type: "none" } : undefined
}

function turnsOf(messages: ReadonlyArray<ChatMessage>): Array<Turn> {
  const turns: Array<Turn> = []
  for (const message of messages.filter(hasBlocks)) {
    const role = message.role === "assistant" ? "assistant" : "user"
    const last = turns.at(-1)
    if (last?.role === role) last.messages.push(message)
    else turns.push({ role, messages: [message], marked: false })
  }
  // A cache mark goes at the end, where the next round will go on. The host looks only 20 blocks back from a mark, and a
  // history has no thinking, so the previous turn's message gets one too.
  const previous = turns.slice(0, -1).findLast((turn) => turn.messages[0]?.role === "user")
  for (const turn of [previous, turns.at(-1)]) if (turn) turn.marked = true
  return turns
}

function wireTurn({ role, messages, marked }: Turn, endpoint: ChatEndpoint): Api.MessageParam {
  const content = messages.flatMap((message) => blocksOf(message, endpoint))
  if (marked) markLast(content)
  return { role, content }
}

function markLast(blocks: Array<object>): void {
  if (blocks.length > 0) blocks.push({ ...blocks.pop(), cache_control: CACHE })
}

function hasBlocks(message: ChatMessage): boolean {
  if (message.role === "system" || message.role === "tool") return message.role === "tool"
  const others = message.role === "assistant" ? message.calls : message.files
  return Boolean(others?.length) || textBlocks(message.text).length > 0
}

function blocksOf(message: ChatMessage, endpoint: ChatEndpoint): Array<Api.ContentBlockParam> {
  switch (message.role) {
    case "system":
      return []
    case "user":
      return contentOf(message)
    case "tool": {
      const content = message.files?.length ? contentOf(message) : message.text
      return [{ type: "tool_result", tool_use_id: safeId(message.callId), content, is_error: !message.ok }]
    }
    case "assistant":
      return inPlace(carriedParts<Api.ContentBlockParam>(endpoint, message), [
        ...textBlocks(message.text),
        ...toolUseBlocks(message),
      ])
  }
}

const contentOf = ({ text, files = [] }: Exclude<ChatMessage, AssistantMessage>) => [
  ...files.map(fileBlock),
  ...textBlocks(text),
]

function fileBlock(file: Attachment): Api.ImageBlockParam | Api.DocumentBlockParam {
  const source = { type: "base64", data: markOf(file) } as const
  return "width" in file
    ? { type: "image", source: { ...source, media_type: file.mediaType } }
    : { type: "document", title: file.name, source: { ...source, media_type: "application/pdf" } }
}

/** Anthropic refuses a block that is blank. */
const textBlocks = (text: string): Array<Api.TextBlockParam> => (/\S/.test(text) ? [{ type: "text", text }] : [])

const toolUseBlocks = ({ calls }: AssistantMessage): Array<Api.ToolUseBlockParam> =>
  calls
    .map(resendable)
    .map((call) => ({ type: "tool_use", id: safeId(call.id), name: call.name, input: parseObject(call.arguments) }))

/** After a fallback, the history holds ids that another host made. */
const safeId = (id: string): string => id.replace(/[^\w-]/g, "_")
