/** The line ending that new lines of this text should have: its first. */
export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n"

export const withLineEnds = (text: string, lineEnd: string): string => text.replace(/\r?\n/g, lineEnd)
