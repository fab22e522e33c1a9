// What a servant remembers of a conversation, and what a model is shown of it.
import type { ChatMessage } from "../chat/chat-model.ts"
import { type Message, wordsOf } from "../delivery/message.ts"

export type HistoryItem =
  /** In its envelope, so that it reads the same whatever is later changed in the workspace. */
  { readonly type: "message"; readonly message: Message } | { readonly type: "reply"; readonly text: string }

/** The items of one past turn. They are shown or dropped together. */
export interface Exchange {
  readonly request: string
  /** The tokens of all the servant's exchanges before it. */
  readonly start: number
  readonly tokens: number
  readonly items: ReadonlyArray<HistoryItem>
}

// Hosts refuse a whole request over half of a surrogate pair.
const textIn = (item: HistoryItem): string =>
  (item.type === "message" ? wordsOf(item.message) : item.text).toWellFormed()

/** The one way in which a history becomes a model's context. */
export const contextOf = (items: ReadonlyArray<HistoryItem>): Array<ChatMessage> =>
  items.map((item) =>
    item.type === "message"
      ? { role: "user", text: textIn(item) }
      : { role: "assistant", text: textIn(item), calls: [] },
  )

export interface Said {
  /** A servant's id, or `user`. */
  readonly sender: string
  readonly message: string
  readonly reply: string
}

/** Who said what in an exchange, for a person or for `room_log`. */
export function saidIn({ items }: Exchange): Said {
  const first = items.find((item) => item.type === "message")
  const last = items.findLast((item) => item.type === "reply")
  return { sender: first?.message.from ?? "user", message: first ? textIn(first) : "", reply: last ? textIn(last) : "" }
}
