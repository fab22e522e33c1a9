// A schema's `pattern`. The standard says that it is JavaScript's, but Pydantic passes on Python's and Rust's unchanged.

const LEADING_FLAGS = /^\(\?([ims]+)\)/
const RESPELT = /\\[dws]-|\\p[A-Z]|\\[^]|\(\?P<|\(\?P=\w+\)/giu
/** Without the `u` flag, JavaScript would take each of these for plain letters. */
const MISREAD = /\\[^\dbBcdDfknrsStuvwWx\\]|\\[ux]\{|\[:[a-z]+:\]/

function respell(piece: string): string {
  if (piece === "\\A") return "(?<![^])"
  if (piece === "\\Z" || piece === "\\z") return "(?![^])"
  if (piece === "(?P<") return "(?<"
  if (piece.startsWith("(?P=")) return `\\k<${piece.slice("(?P=".length, -1)}>`
  if (/^\\p[A-Z]$/i.test(piece)) return `${piece.slice(0, 2)}{${piece[2]}}`
  // In `[\w-.]` the hyphen is itself, not a range.
  if (/^\\\w-$/.test(piece)) return `${piece.slice(0, 2)}\\x2d`
  // The `u` flag refuses an escape that is not needed, such as `\-`. The character's code is right anywhere.
  if (/^\\[^A-Za-z\d]$/u.test(piece)) {
    const code = piece.charCodeAt(1)
    return code < 128 ? `\\x${code.toString(16).padStart(2, "0")}` : piece.slice(1)
  }
  return piece
}

/** Throws if the pattern cannot be read, or might be read as other than it was meant. */
export function compilePattern(pattern: string): RegExp {
  const flags = LEADING_FLAGS.exec(pattern)?.[1] ?? ""
  const source = pattern.replace(LEADING_FLAGS, "").replace(RESPELT, respell)
  // The `u` flag gives `\p{L}` and whole emoji, but refuses a bare `{` or `]`.
  for (const unicode of MISREAD.test(source) ? ["u"] : ["u", ""]) {
    try {
      return new RegExp(source, flags + unicode)
    } catch {}
  }
  throw new Error(`the pattern ${JSON.stringify(pattern)} is not a regular expression that JavaScript can read`)
}
