/** The line ending that new lines of this text should have: its first. */
export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n"

export const withLineEnds = (text: string, lineEnd: string): string => text.replace(/\r?\n/g, lineEnd)

/** Models write \n whatever a file has. A \r\n that they write is meant, so it is never taken out. */
export const withCrlfOf = (old: string, text: string): string =>
  lineEndOf(old) === "\r\n" ? withLineEnds(text, "\r\n") : text
