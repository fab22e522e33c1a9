/** A text with LF for its line ends, and the way from an offset in it back to the original. */
export interface UnixView {
  readonly text: string
  readonly original: (at: number) => number
}

export function withoutCarriageReturns(text: string): UnixView {
  const shortened = Array.from(text.matchAll(/\r\n/g), ({ index }, earlier) => index - earlier)
  const original = (at: number): number => {
    let low = 0
    for (let high = shortened.length; low < high;) {
      const middle = (low + high) >>> 1
      if (shortened[middle]! < at) low = middle + 1
      else high = middle
    }
    return at + low
  }
  return { text: text.replaceAll("\r\n", "\n"), original }
}
