/** About as much as a sentence model reads at once. */
const WHOLE_CHARS = 1_000

/** Up to the end of a sentence or a line, or else the last gap between words, or else as far as it may go. */
const PASSAGE = /\S[^]{20,300}?(?:[.!?](?=\s)|[。！？\n])|\S[^]{0,300}(?!\S)|\S{1,300}/gu

/** A short message whole, and a long one sentence by sentence, so that the one that matters is not averaged away. */
export function passagesOf(message: string): ReadonlyArray<string> {
  return message.length <= WHOLE_CHARS ? [message] : [...new Set(message.match(PASSAGE) ?? [""])]
}
