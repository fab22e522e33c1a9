// Line endings and byte order marks, which an edit must leave as it found them.

/** The line ending that new lines of this text should have: its first. */
export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n"

export const withLineEnds = (text: string, lineEnd: string): string => text.replace(/\r?\n/g, lineEnd)

export const withUnixLines = (text: string): string => text.replaceAll(/\r\n?/g, "\n")

/** Models write \n whatever a file has. A \r\n that they write is meant, so it is never taken out. */
export const withCrlfOf = (old: string, text: string): string =>
  lineEndOf(old) === "\r\n" ? withLineEnds(text, "\r\n") : text

const BOM = "\uFEFF"

/** Neither a model nor an editor is shown a file's BOM, so neither can put it back. */
export const withBomOf = (old: string, text: string): string =>
  old.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text

export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text)
