import * as Function from "effect/Function"
import { estimateTokens } from "../budget/price.ts"
import type { ChatMessage } from "../chat/chat-model.ts"
import { type Message, sharedWordsOf } from "../delivery/message.ts"
import { contextOf, type Exchange } from "./history.ts"

interface HistoryEntry extends Pick<Exchange, "start" | "tokens"> {
  readonly messages: ReadonlyArray<ChatMessage>
}

export interface Fitted {
  readonly messages: ReadonlyArray<ChatMessage>
  readonly tokens: number
}

/** What is left of a tool result that had to make room. */
const LEAST_RESULT_TOKENS = 80
const CUT = "\n[The rest of this result was cut to fit the context. Ask for a smaller part if you need it.]"

export function tokensOf(message: ChatMessage): number {
  const calls = message.role === "assistant" ? message.calls : []
  return calls.reduce(
    (sum, call) => sum + estimateTokens(call.name + call.arguments) + 8,
    estimateTokens(message.text) + 4,
  )
}

/** Below this many characters, a copy for each call costs less than sharing does. */
const LONG_CHARS = 64 * 1024

const sharedOpening = Function.memoize((incoming: Message): ChatMessage => ({
  role: "user",
  text: sharedWordsOf(incoming).toWellFormed(),
  shared: true,
}))

function openingOf(incoming: Message): ChatMessage {
  const text = sharedWordsOf(incoming)
  return text.length < LONG_CHARS ? { role: "user", text: text.toWellFormed() } : sharedOpening(incoming)
}

const tokensIn = (history: ReadonlyArray<HistoryEntry>): number => history.reduce((sum, { tokens }) => sum + tokens, 0)

/** The latest exchanges within `room`. Old ones go in blocks of `most` / 4, so the cached prefix seldom changes. */
function latestWithin(history: ReadonlyArray<HistoryEntry>, room: number, most: number): ReadonlyArray<HistoryEntry> {
  const last = history.at(-1)
  if (!last) return history
  const block = Math.max(1, Math.floor(most / 4))
  const earliest = last.start + last.tokens - room
  const from = Math.max(earliest, Math.min(Math.ceil(earliest / block) * block, last.start))
  return history.filter(({ start }) => start >= from)
}

/** All that one turn's model may be shown: the system prompt, the history, and the turn's own messages. */
export class Transcript {
  #system: ChatMessage
  readonly #history: ReadonlyArray<HistoryEntry>
  readonly #messages: Array<ChatMessage>
  /** Of the system prompt, the tools and the turn's own messages. */
  #tokens: number
  readonly #openingTokens: number

  constructor(system: ChatMessage, fixedTokens: number, history: ReadonlyArray<Exchange>, incoming: Message) {
    this.#system = system
    this.#history = history.map(({ start, tokens, items }) => ({ start, tokens, messages: contextOf(items) }))
    const opening = openingOf(incoming)
    this.#messages = [opening]
    this.#openingTokens = this.#tokens = fixedTokens + tokensOf(opening)
  }

  /** For when the tools change within a turn. The prompt and the tools have then grown by `tokens`. */
  replaceSystem(system: ChatMessage, tokens: number): void {
    this.#system = system
    this.#tokens += tokens
  }

  add(message: ChatMessage): void {
    // Hosts refuse a whole request over half of a surrogate pair.
    this.#messages.push(message.text.isWellFormed() ? message : { ...message, text: message.text.toWellFormed() })
    this.#tokens += tokensOf(message)
  }

  /**
   * What to send to a model that takes `room` tokens of input, of which the history may fill `historyRoom`. The oldest
   * tool results shrink first, and then the history. What is returned is over `room` only if nothing more could go.
   */
  fit(room: number, historyRoom: number): Fitted {
    // The history is sized by how the turn opened, so that it stays put while tool results come in.
    let history = latestWithin(this.#history, Math.min(historyRoom, room - this.#openingTokens), historyRoom)
    if (this.#tokens + tokensIn(history) > room) this.#shrinkResults(room - tokensIn(history))
    if (this.#tokens + tokensIn(history) > room) history = latestWithin(history, room - this.#tokens, historyRoom)
    const messages = [this.#system]
    for (const exchange of history) messages.push(...exchange.messages)
    return { messages: messages.concat(this.#messages), tokens: this.#tokens + tokensIn(history) }
  }

  #shrinkResults(room: number): void {
    for (const [index, message] of this.#messages.entries()) {
      if (this.#tokens <= room) return
      const tokens = message.role === "tool" ? tokensOf(message) : 0
      const keep = Math.max(LEAST_RESULT_TOKENS, tokens - (this.#tokens - room))
      if (keep >= tokens) continue
      const bytes = new Uint8Array((keep - 5) * 3 - CUT.length)
      const { read } = new TextEncoder().encodeInto(message.text, bytes)
      const shrunk = { ...message, text: message.text.slice(0, read) + CUT }
      this.#messages[index] = shrunk
      this.#tokens += tokensOf(shrunk) - tokens
    }
  }
}
