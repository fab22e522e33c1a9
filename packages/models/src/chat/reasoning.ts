// Anthropic's thinking blocks and OpenAI's reasoning items must come back unchanged, and where they stood.
import type { AssistantMessage, ChatEndpoint } from "@village/core/chat/chat-model"

type Placed<Part> = readonly [position: number, part: Part]

/** The `carry` of a message whose parts these were. `carried` gives each part that the message itself does not hold. */
export function carryOf<Part>(
  endpoint: ChatEndpoint,
  parts: ReadonlyArray<Part>,
  carried: (part: Part) => object | undefined,
): Pick<AssistantMessage, "carry"> {
  const data = parts.map((part, position) => [position, carried(part)]).filter(([, part]) => part)
  return data.length > 0 ? { carry: { model: endpoint.id, data } } : {}
}

/** The parts that a message carries, if this is the model that wrote it, and over the same API. */
export function carriedParts<Part>(endpoint: ChatEndpoint, { carry }: AssistantMessage): ReadonlyArray<Placed<Part>> {
  return carry?.model === endpoint.id && Array.isArray(carry.data) ? carry.data : []
}

/** Puts carried parts back among a message's other parts. */
export const inPlace = <Part>(carried: ReadonlyArray<Placed<Part>>, parts: Array<Part>): Array<Part> =>
  carried.reduce((all, [position, part]) => all.toSpliced(position, 0, part), parts)
