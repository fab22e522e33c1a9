import { limits } from "@village/core/limits"
import { lineEndOf, withLineEnds } from "@village/core/text/encoding"
import { type Matcher, RE2JS } from "re2js"
import { withoutCarriageReturns } from "./unix-view.ts"

export interface Substitution {
  readonly text: string
  readonly pattern: string
  readonly replacement: string
  readonly literal?: boolean
}

/** Replaces every match. RE2 does not backtrack, so no pattern takes exponential time. */
export function substitute({ text, pattern, replacement, literal }: Substitution): { after: string; matches: number } {
  const regex = compile(literal ? RE2JS.quote(pattern) : pattern)
  if (!literal && hasDoubleBar(pattern)) throw new Error(DOUBLE_BAR)
  // Deleting `\s*` does no harm, but deleting `a|b|` would take out every a and every b.
  if (matchesEverywhere(regex) && (replacement !== "" || pattern.includes("|"))) throw new Error(MATCHES_EVERYWHERE)
  // Models write \n and $ whatever the file has, so CRLF is matched as LF, unless the change is about CR itself.
  const isAboutCr = (pattern + replacement).includes("\r") || (!literal && /(?<!\\)\\r/.test(pattern))
  const view = isAboutCr ? { text, original: (at: number) => at } : withoutCarriageReturns(text)
  const template = isAboutCr ? replacement : withLineEnds(replacement, lineEndOf(text))
  const group = (matcher: Matcher, name: string | number) =>
    matcher.start(name) < 0 ? "" : text.slice(view.original(matcher.start(name)), view.original(matcher.end(name)))

  // A $ that names no group of the pattern is meant as it is: a price, or a template literal.
  const expand = (matcher: Matcher) =>
    template.replace(/\$(?:\$|(\d+)|\{(\w+)\})/g, (whole, digits?: string, braced?: string) => {
      const name = digits ?? braced
      if (name === undefined) return "$"
      if (Object.hasOwn(regex.namedGroups(), name)) return group(matcher, name)
      return Number(name) <= regex.groupCount() ? group(matcher, Number(name)) : whole
    })

  let after = ""
  let copied = 0
  let matches = 0
  for (const matcher = regex.matcher(view.text); matcher.find();) {
    // As in sed and ripgrep, an empty match does not count straight after another match or after the last line.
    const isEmpty = matcher.start() === matcher.end()
    const start = view.original(matcher.start())
    if (isEmpty && ((matches > 0 && start === copied) || (start === text.length && text.endsWith("\n")))) continue
    after += text.slice(copied, start) + (literal ? template : expand(matcher))
    copied = view.original(matcher.end())
    matches++
    if (after.length > 2 * limits.fileBytes) throw new Error("The replacement would make the file too large.")
  }
  return { after: after + text.slice(copied), matches }
}

const USE_LITERAL =
  "Nothing was changed. For plain text, such as code, pass literal: true. In a regular expression, write \\| for a bar"
const DOUBLE_BAR = `In a regular expression, || matches the empty string, and not two bars. ${USE_LITERAL}.`
const MATCHES_EVERYWHERE = `The pattern matches the empty string, so it would match between any two characters. ${USE_LITERAL}, and + for *.`

const QUOTED_OR_CLASS = /\\Q.*?(?:\\E|$)|\\.|\[[^\]]*\]/gs

/** Even in brackets it is code taken for a pattern: `return (sum || 0)` matches every `return `. */
const hasDoubleBar = (pattern: string): boolean => pattern.replaceAll(QUOTED_OR_CLASS, "x").includes("||")

/**
 * Whether it matches the empty string in the middle of a line, as `a|` and `x*` do.
 * `^`, `\s*$` and `.*` match the empty string too, but only at the ends of lines. The line tried is of
 * two private-use characters, which no pattern names.
 */
function matchesEverywhere(regex: RE2JS): boolean {
  for (const matcher = regex.matcher("\uE000\uE000"); matcher.find();) {
    if (matcher.start() === 1 && matcher.end() === 1) return true
  }
  return false
}

function compile(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE)
  } catch (error) {
    const reason = (error as Error).message.slice(0, 300)
    throw new Error(`${reason}. Lookaround and backreferences are not supported. For plain text, pass literal: true.`)
  }
}
