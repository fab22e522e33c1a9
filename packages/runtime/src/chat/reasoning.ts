// Anthropic's thinking blocks and OpenAI's reasoning items must come back unchanged, and where they stood.
import type { AssistantMessage, ChatEndpoint } from "@village/core/chat/chat-model"

type Placed<Part> = readonly [position: number, part: Part]

/** The `carry` of a message whose parts these were: its reasoning alone, since the message holds the rest. */
export function carryOf<Part>(
  endpoint: ChatEndpoint,
  parts: ReadonlyArray<Part>,
  isReasoning: (part: Part) => boolean,
): Pick<AssistantMessage, "carry"> {
  const data = [...parts.entries()].filter(([, part]) => isReasoning(part))
  return data.length > 0 ? { carry: { model: endpoint.id, data } } : {}
}

/** Puts a message's reasoning back among its other parts, if this is the model that wrote it. */
export function withReasoning<Part>(
  endpoint: ChatEndpoint,
  { carry }: AssistantMessage,
  parts: Array<Part>,
): Array<Part> {
  if (parts.length === 0 || carry?.model !== endpoint.id) return parts
  const placed = carry.data as ReadonlyArray<Placed<Part>>
  return placed.reduce((all, [position, part]) => all.toSpliced(position, 0, part), parts)
}
