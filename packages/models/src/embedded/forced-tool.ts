// What the local chat model makes of the one tool that it is held to.
import type { ChatMessage, ChatRequest, ToolSpec } from "@village/core/chat/chat-model"
import * as Schema from "effect/Schema"
import type { Prompt } from "./inference/jobs.ts"
import { plainChat } from "./plain-chat.ts"

const Parameter = Schema.Struct({
  type: Schema.optionalKey(Schema.Unknown),
  description: Schema.optionalKey(Schema.String),
  enum: Schema.optionalKey(Schema.Array(Schema.Unknown)),
})
const hasRequired = Schema.is(
  Schema.Struct({ required: Schema.Array(Schema.String), properties: Schema.Record(Schema.String, Parameter) }),
)

const requiredOf = ({ parameters }: ToolSpec): Array<typeof Parameter.Type & { readonly name: string }> =>
  hasRequired(parameters) ? parameters.required.map((name) => ({ ...parameters.properties[name], name })) : []

/** It hands a message to a judge or a servant. */
export const delivers = (tool: ToolSpec): boolean =>
  /^(judge|ask|transfer_to)_/.test(tool.name) &&
  requiredOf(tool)
    .map(({ name }) => name)
    .join() === "message"

/** What has just come back from such a tool. */
export function deliveryResult({ messages, tools }: ChatRequest): Extract<ChatMessage, { role: "tool" }> | undefined {
  const [call, result] = messages.slice(-2)
  if (call?.role !== "assistant" || result?.role !== "tool") return undefined
  return tools.some((tool) => tool.name === call.calls[0]?.name && delivers(tool)) ? result : undefined
}

/** In words, because a small model that is shown a schema copies it. Its reply is begun for it, so it can only go on. */
export function askForArguments(
  messages: ReadonlyArray<ChatMessage>,
  tool: ToolSpec,
): Pick<Prompt, "messages" | "opening"> {
  const required = requiredOf(tool)
  const keys = required.map(
    ({ name, description = "", enum: values }) =>
      `- ${name}${description && `: ${description}`}${values ? ` (one of ${values.join(", ")})` : ""}`,
  )
  const content = [
    `Fill in the arguments of the tool ${tool.name} from my request. ${tool.description}`,
    "Reply with a JSON object that has only these keys:",
    ...keys,
  ].join("\n")
  const [first] = required
  return {
    messages: [...plainChat(messages), { role: "user", content }],
    opening: first ? `{${JSON.stringify(first.name)}:${first.type === "string" ? ' "' : ""}` : "{",
  }
}
