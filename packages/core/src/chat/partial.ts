// How a tool's result says that it is only a part. Review reads these notes, so that it rests no claim on such a result.

/** `advice` says how to get the rest. */
export const thereIsMore = (advice: string): string => `[There is more. ${advice}]`

export const readOn = (next: number): string => `Call again with offset: ${next} to read on.`

export const leftOut = (bytes: number): string => `[${bytes} bytes left out]`

export const clip = (text: string, length: number): string =>
  text.length > length
    ? `${text.slice(0, length).toWellFormed()} ${leftOut(Buffer.byteLength(text.slice(length)))}`
    : text

/** A forged note can only hold a claim back. The last form is ripgrep's own, for a long line. */
export const isPartial = (result: string): boolean =>
  /\[(?:There is more\. |\d+ bytes left out\]|\.\.\. (?:omitted end of long line|\d+ more match))/.test(result)
