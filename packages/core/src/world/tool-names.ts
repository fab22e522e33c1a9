// Tools' names, and the patterns in `enabledTools` that match them.
import { hash } from "node:crypto"

/** `name` within what every provider takes: 64 letters, digits, `_` or `-`. Names that differ stay different. */
export function toolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name
  return `${name.replaceAll(/[^\w-]/g, "_").slice(0, 51)}_${hash("sha256", name).slice(0, 12)}`
}

/**
 * In a pattern, `*` is any run of characters and `?` is any one. A server chooses its tools' names, so this is no regular
 * expression, which would try every way of sharing a long name among the stars.
 */
export function matchesTool(pattern: string, name: string): boolean {
  const [first = "", ...others] = pattern.split("*")
  const last = others.pop()
  const isAt = (piece: string, at: number) => piece.split("").every((char, n) => char === "?" || char === name[at + n])
  if (last === undefined) return name.length === first.length && isAt(first, 0)

  const end = name.length - last.length
  let at = first.length
  // The earliest place for each piece leaves the most room for the rest.
  for (const piece of others) {
    while (at <= end && !isAt(piece, at)) at++
    at += piece.length
  }
  return at <= end && isAt(first, 0) && isAt(last, end)
}

/** Whether the pattern could match a name that begins with `prefix`. */
export function mayMatchUnder(prefix: string, pattern: string): boolean {
  const fixed = pattern.replace(/[*?].*/, "")
  return fixed.startsWith(prefix) || (fixed !== pattern && prefix.startsWith(fixed))
}

/** The patterns in `enabledTools` that name an MCP server. `mcp__*` names none, and may rightly match nothing. */
export const mcpPatterns = ({ enabledTools = [] }: { readonly enabledTools?: ReadonlyArray<string> }): Array<string> =>
  enabledTools.filter((pattern) => /^mcp__[^*?]/.test(pattern))

export const ASK_USER = "ask_user"

/** A question stops a request until somebody answers, so no pattern gives the tool: a servant must name it. */
export const asksUser = ({ enabledTools }: { readonly enabledTools?: ReadonlyArray<string> }): boolean =>
  enabledTools?.includes(ASK_USER) ?? false

export const BASH = "bash"

/** Nor does a pattern give a shell, which no list of allowed commands bounds. */
export const namesBash = ({ enabledTools }: { readonly enabledTools?: ReadonlyArray<string> }): boolean =>
  enabledTools?.includes(BASH) ?? false
