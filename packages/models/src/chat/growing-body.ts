import type { ChatMessage } from "@village/core/chat/chat-model"

/** How an API lists a call's messages. */
export interface ListFormat<Entry> {
  /** The list's name in the body. */
  readonly field: string
  readonly entriesOf: (messages: ReadonlyArray<ChatMessage>) => ReadonlyArray<Entry>
  /** Any number of JSON values, with commas between them. */
  readonly encode: (entry: Entry) => string
  /** For entries that are made anew for each call. */
  readonly isSame?: (entry: Entry, earlier: Entry) => boolean
}

interface Body<Entry> {
  readonly entries: ReadonlyArray<Entry>
  readonly bytes: Buffer
  /** Where each entry ends. */
  readonly ends: Array<number>
}

/** Only one servant in one conversation sends such a message, and it makes one call at a time. */
const isOwn = (message: ChatMessage): boolean => message.role !== "system" && !("shared" in message)

/**
 * Makes bodies that begin with their messages, and go on with `rest`, which is the other fields as a JSON object. A
 * servant's call begins as its last one did, in this turn or the one before, so only what follows that is encoded. It
 * goes in the last call's buffer, which is no longer in use by then.
 */
export function growingBodies<Entry>({
  field,
  entriesOf,
  encode,
  isSame = Object.is,
}: ListFormat<Entry>): (messages: ReadonlyArray<ChatMessage>, rest: string) => Uint8Array {
  const opening = `{"${field}":[`
  const byFirstOwnMessage = new WeakMap<ChatMessage, Body<Entry>>()

  return (messages, rest) => {
    const key = messages.find(isOwn)
    const earlier = key && byFirstOwnMessage.get(key)
    const entries = entriesOf(messages)
    const ends = earlier?.ends ?? []
    const differs = earlier?.entries.findIndex((sent, at) => at >= entries.length || !isSame(entries[at]!, sent)) ?? 0
    if (differs >= 0) ends.length = differs

    const start = ends.at(-1) ?? 0
    let more = start === 0 ? opening : ""
    let end = Math.max(start, opening.length)
    for (const entry of entries.slice(ends.length)) {
      const json = encode(entry)
      const piece = json && end > opening.length ? `,${json}` : json
      more += piece
      end += Buffer.byteLength(piece)
      ends.push(end)
    }
    const closing = `],${rest.slice(1)}`
    const size = end + Buffer.byteLength(closing)

    const bytes = earlier && size <= earlier.bytes.length ? earlier.bytes : Buffer.allocUnsafe(size + start)
    if (bytes !== earlier?.bytes) earlier?.bytes.copy(bytes, 0, 0, start)
    bytes.write(more + closing, start)
    if (key) byFirstOwnMessage.set(key, { entries, bytes, ends })
    return bytes.subarray(0, size)
  }
}
