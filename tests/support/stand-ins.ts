// Stand-ins for the hosts that the README names. Each refuses what its real host is documented or reported to refuse.
// Their model calls the example's judge if it may, and then answers with the result. Otherwise it says "Because."
import { createServer, type IncomingHttpHeaders } from "node:http"
import { json } from "node:stream/consumers"
import { chunk, completion, KEY, sendEvents } from "./chat-host.ts"
import type { Json } from "./json.ts"
import { listen } from "./loopback.ts"
import { type Raw, respond } from "./replies.ts"

type StandIn = (request: { url: string; headers: IncomingHttpHeaders; body: Json }) => Raw

const JUDGE = "judge_triage"
const ANSWER = "Because."
const ARGUMENTS = { message: "Why?" }
const refuse = (message: string, status = 400) => respond(status, { error: { type: "invalid_request_error", message } })

export async function startStandIn(standIn: StandIn): Promise<string> {
  const server = createServer(async (request, response) =>
    standIn({ url: request.url!, headers: request.headers, body: await json(request) })(response),
  )
  return `http://127.0.0.1:${await listen(server)}`
}

/** GPT-5.6. */
export const openAi: StandIn = ({ url, headers, body }) => {
  if (headers.authorization !== `Bearer ${KEY}`) return refuse("Incorrect API key provided", 401)
  if ("temperature" in body) return refuse("Unsupported parameter: 'temperature' is not supported with this model.")
  if ("max_tokens" in body) return refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
  if (url === "/v1/chat/completions") {
    return body.tools && body.reasoning_effort !== "none"
      ? refuse("Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.")
      : completed(body, { content: ANSWER })
  }
  if (body.input.some((item: Json) => item.role === "assistant" && !item.phase))
    return refuse("A message lost its label.")
  if (body.input.some((item: Json) => item.type === "reasoning" && !item.encrypted_content)) {
    return refuse("Items are not persisted when `store` is set to false.", 404)
  }
  const said = (text: string, phase: string) => ({ type: "message", phase, content: [{ type: "output_text", text }] })
  const result = body.input.at(-1).output
  const tool = result ? undefined : body.tools?.find(({ name }: Json) => name === JUDGE)?.name
  const output: Array<Json> = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "b3BhcXVl" },
    said("Let me see.", "commentary"),
    tool
      ? { type: "function_call", call_id: "call_1", name: tool, arguments: JSON.stringify(ARGUMENTS) }
      : said(result ?? ANSWER, "final_answer"),
  ]
  const response = { status: "completed", output }
  if (!body.stream) return respond(200, response)
  const events = output.flatMap((item, output_index) => [
    { type: "response.output_item.added", output_index, item },
    ...(item.content ?? []).map(({ text }: Json) => ({
      type: "response.output_text.delta",
      output_index,
      delta: text,
    })),
  ])
  return sendEvents(...events, { type: "response.completed", response })
}

/** Claude Sonnet 5.5, which always thinks, and ties its thinking to the tools that it was offered. */
export const anthropic: StandIn = ({ url, headers, body }) => {
  if (url !== "/v1/messages") return refuse("Not found", 404)
  if (headers["x-api-key"] !== KEY) return refuse("invalid x-api-key", 401)
  if (!(body.max_tokens <= 128_000)) return refuse(`max_tokens: ${body.max_tokens} > 128000, which is the maximum`)
  if ("temperature" in body) return refuse("`temperature` is deprecated for this model.")
  if (["tool", "any"].includes(body.tool_choice?.type)) return refuse("tool_choice: this type is not supported.")
  const signature = JSON.stringify([body.tools?.map(({ name }: Json) => name), body.messages[0].content[0].text])
  if (
    body.messages
      .flatMap(({ content }: Json) => content)
      .some((block: Json) => (block.signature ?? signature) !== signature)
  ) {
    return refuse("Invalid `signature` in `thinking` block. The block is bound to a different conversation.")
  }
  const result = body.messages.at(-1).content[0].content
  const tool = result ? undefined : body.tools?.find(({ name }: Json) => name === JUDGE)?.name
  const outcome = tool
    ? { type: "tool_use", id: "toolu_1", name: tool, input: ARGUMENTS }
    : { type: "text", text: result ?? ANSWER }
  const hasRoom = body.max_tokens > 12_000
  const content: Array<Json> = [{ type: "thinking", thinking: "", signature }, ...(hasRoom ? [outcome] : [])]
  const stop_reason = hasRoom ? (tool ? "tool_use" : "end_turn") : "max_tokens"
  if (!body.stream) return respond(200, { content, stop_reason })
  const events = content.flatMap(({ text, ...content_block }, index) => [
    { type: "content_block_start", index, content_block },
    ...(text ? [{ type: "content_block_delta", index, delta: { type: "text_delta", text } }] : []),
  ])
  return sendEvents(...events, { type: "message_delta", delta: { stop_reason }, usage: {} })
}

/** DeepSeek V4, in its default thinking mode. */
export const deepSeek: StandIn = ({ url, headers, body }) => {
  if (url !== "/v1/chat/completions") return refuse("Not found", 404)
  if (headers.authorization !== `Bearer ${KEY}`) return refuse("Authentication Fails", 401)
  if (![undefined, "auto", "none"].includes(body.tool_choice)) {
    return refuse("Thinking mode does not support this tool_choice")
  }
  if (body.response_format?.type === "json_schema") return refuse("This response_format type is unavailable now")
  if (body.tools && body.messages.some((message: Json) => message.role === "assistant" && !message.reasoning_content)) {
    return refuse("The `reasoning_content` in the thinking mode must be passed back to the API.")
  }
  return completed(body, { reasoning_content: "Hmm.", ...nextMessage(body) })
}

/** Ollama, with a model that it has no reasoning parser for. It overlooks `tool_choice`, and reads 4,096 tokens at most. */
export const ollama: StandIn = ({ url, body }) => {
  if (url !== "/v1/chat/completions") return refuse("404 page not found", 404)
  if (body.model !== "qwen3") return refuse(`model '${body.model}' not found`, 404)
  if (body.reasoning_effort) return refuse(`"${body.model}" does not support thinking`)
  const tokens = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 4)
  const usage = { prompt_tokens: tokens > 4096 ? 2050 : tokens, completion_tokens: 9 }
  if (body.response_format) return completed(body, { content: JSON.stringify(ARGUMENTS) }, usage)
  const message = body.tool_choice ? { content: "I know best." } : nextMessage(body)
  return completed(body, { ...message, content: `<think>\nHmm.\n</think>\n\n${message.content}` }, usage)
}

function nextMessage({ messages, tools }: Json) {
  const last = messages.at(-1)
  if (last.role === "tool") return { content: last.content }
  if (!tools?.some((tool: Json) => tool.function.name === JUDGE)) return { content: ANSWER }
  const call = { name: JUDGE, arguments: JSON.stringify(ARGUMENTS) }
  return { content: "", tool_calls: [{ index: 0, id: "call_0", type: "function", function: call }] }
}

function completed(
  { stream }: Json,
  { content, ...rest }: { readonly content: string; readonly [field: string]: unknown },
  usage?: object,
): Raw {
  if (!stream) return respond(200, completion({ content, ...rest }, "stop", usage))
  const pieces = Array.from(content.matchAll(/.{1,5}/gs), ([piece]) => chunk({ content: piece }))
  return sendEvents(chunk(rest), ...pieces, { ...chunk({}, "stop"), usage }, "[DONE]")
}
