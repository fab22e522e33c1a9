// JSON whose numbers are never rounded in silence. Past 2^53, a JavaScript number skips integers.

/** An integer as it was written. `JSON.stringify` writes the same digits. */
export interface LongInteger {
  readonly rawJSON: string
}

declare global {
  // Node has these, and TypeScript's library does not yet.
  interface JSON {
    rawJSON(text: string): LongInteger
    isRawJSON(value: unknown): value is LongInteger
  }
}

export const isLongInteger = (value: unknown): value is LongInteger => JSON.isRawJSON(value)

/** Whether this number is so large that its last digits may not be the ones that were written. */
export const mayBeRounded = (value: unknown): value is number =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER

/** Gives each integer past 2^53 to `keep`. Most text has none, and is spared the slower parse. */
function parseWith(keep: (digits: string) => unknown, text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text)
  return JSON.parse(text, (_, value: unknown, { source = "" } = {}) =>
    mayBeRounded(value) && /^-?\d+$/.test(source) ? keep(source) : value,
  )
}

/** As `JSON.parse`, but an integer past 2^53 is a `LongInteger`. */
export const parseExactly = (text: string): unknown => parseWith(JSON.rawJSON, text)

/** For a value that is stored or handed to a program: an integer past 2^53 is a string of its digits. */
export const parseKeepingDigits = (text: string): unknown => parseWith(String, text)

/**
 * Writes a value that something else has parsed. An integer that it may have rounded is written with an exponent and
 * all the digits that a number holds, so that no reader takes it for exact.
 */
export const stringifyParsed = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    mayBeRounded(part) && Number.isFinite(part) ? JSON.rawJSON(part.toExponential(16)) : part,
  )

const STRING_OR_NUMBER = /"(?:[^"\\]+|\\.)*"|-?\d[\d.]*(?:e[+-]?\d+)?/gi

/** The first number in this valid JSON that `parseExactly` cannot keep: one past 2^53 with a fraction or an exponent. */
export function inexactNumberIn(json: string): string | undefined {
  if (!/[\d.]{17}|\de\+?\d{3}/i.test(json)) return undefined
  return json.match(STRING_OR_NUMBER)?.find((token) => {
    const value = Number(token)
    // Up to 15 digits, as in 6.02e23, a number gives back what was written.
    const isTooLong = /^-?[\d.]{17}/.test(token) || !Number.isFinite(value)
    return mayBeRounded(value) && isTooLong && !/^-?\d+$/.test(token)
  })
}
