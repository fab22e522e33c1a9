const SHOWN_CHARS = 2000

/** A message or an answer as a list holds it. */
export const shortened = (text: string): string =>
  text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}…` : text
