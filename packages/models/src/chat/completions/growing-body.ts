import type { ChatMessage } from "@village/core/chat/chat-model"

const OPENING = '{"messages":['

interface Body {
  readonly messages: ReadonlyArray<ChatMessage>
  readonly bytes: Buffer
  /** Where the last message ends. */
  readonly end: number
}

/**
 * Makes bodies that begin with their messages. Each round of a turn sends what the last one did and a little more, so
 * it appends to the last round's buffer, which is no longer in use by then.
 */
export function growingBodies(
  encode: (message: ChatMessage) => string,
): (messages: ReadonlyArray<ChatMessage>, rest: string) => Uint8Array {
  const byLastMessage = new WeakMap<ChatMessage, Body>()

  function takeEarlier(messages: ReadonlyArray<ChatMessage>): Body | undefined {
    const last = messages.findLast((message) => byLastMessage.has(message))
    const body = last && byLastMessage.get(last)
    if (!last || !body?.messages.every((message, index) => message === messages[index])) return undefined
    byLastMessage.delete(last)
    return body
  }

  return (messages, rest) => {
    const earlier = takeEarlier(messages)
    const start = earlier?.end ?? 0
    const added = messages.slice(earlier?.messages.length).map(encode).filter(Boolean).join()
    const more = earlier ? added && `,${added}` : OPENING + added
    const end = start + Buffer.byteLength(more)
    const size = end + Buffer.byteLength(rest) + 1

    const bytes = earlier && size <= earlier.bytes.length ? earlier.bytes : Buffer.allocUnsafe(size + start)
    if (bytes !== earlier?.bytes) earlier?.bytes.copy(bytes, 0, 0, start)
    bytes.write(`${more}]${rest}`, start)
    const last = messages.at(-1)
    if (last) byLastMessage.set(last, { messages, bytes, end })
    return bytes.subarray(0, size)
  }
}
