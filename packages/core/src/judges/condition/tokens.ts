import { quoted, type Span } from "../../problems/problem.ts"

export interface Token extends Span {
  /** What was meant, where that is plain: `&&` is reported, and then read as `and`. Empty at the end. */
  readonly text: string
}

export type ReportMistake = (span: Span, message: string, fix?: string) => undefined

export const KEYWORDS: ReadonlySet<string> = new Set(["and", "or", "not", "in"])

/** Spellings from other languages and keyboards, and the operator that each stands for. */
const MEANT: ReadonlyMap<string, string> = new Map(
  Object.entries({
    and: ["&&", "&", "AND", "And"],
    or: ["||", "|", "OR", "Or"],
    not: ["!", "NOT", "Not"],
    in: ["IN", "In"],
    "==": ["=", "==="],
    "!=": ["<>", "!==", "≠"],
    ">=": ["=>", "≥", "≧"],
    "<=": ["=<", "≤", "≦"],
    ",": ["、"],
  }).flatMap(([meant, habits]) => habits.map((habit) => [habit, meant])),
)

// A quoted key, a word or number, a run of operator signs, or any one character but plain white space.
const TOKEN = /["'“‘「]([\w.]{1,255})["'”’」]|[\p{L}\p{N}_.．＿]+|[=!<>＝！＜＞]{1,3}|[&|＆｜]{1,2}|[^ \t\r\n]/gu

export function tokenize(source: string, report: ReportMistake): Array<Token> {
  const tokens: Array<Token> = []
  for (const { 0: typed, 1: unquoted, index: start } of source.matchAll(TOKEN)) {
    const end = start + typed.length
    if (/^[\s\p{Cf}]$/u.test(typed)) {
      const code = typed.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")
      const what = typed === "\u3000" ? "a full-width space" : "an invisible character"
      report({ start, end }, `this is ${what} (U+${code})`, "use an ordinary space")
      continue
    }
    const narrow = typed.normalize("NFKC")
    const text = unquoted ?? MEANT.get(narrow) ?? narrow
    if (text !== typed) {
      const why = unquoted ? "takes no quotes" : text === narrow ? "is full-width" : "is not an operator here"
      report({ start, end }, `${quoted(typed)} ${why}`, `write ${quoted(text)}`)
    }
    tokens.push({ text, start, end })
  }
  const end = source.trimEnd().length
  return [...tokens, { text: "", start: end, end }]
}
