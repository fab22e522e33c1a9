// Finds the JSON in an answer. Models put it in a code fence, after their reasoning or a lead-in, and before a sign-off.

/** Some models leave out the opening tag. The closing one then begins a line, which it cannot inside a JSON string. */
const REASONING = /^\s*<(think|thinking|reasoning)>[^]*?(?:<\/\1>|$)|^[^]*?\n<\/think>/
const FENCE = /^[ \t]*```[\w-]*|```$/m
const OBJECT_OPENING = /\{\s*(?:["'}]|\/[/*]|\w+:\s*[[{])/
const LIST_OPENING = /\[\s*(?:["{[\]]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:\]|,(?![\s\d.]*\))))/
/** How JSON begins, even when it is broken, and how `{braces}`, `[a link]` and `[0, 10)` do not. */
const OPENING = new RegExp(`${OBJECT_OPENING.source}|${LIST_OPENING.source}`)
const STRING_OR_BRACKET = /"(?:[^"\\\n]+|\\.)*"?|[{}[\]]/g
/** Inside a sentence, these are a citation, a checkbox or code. */
const PROSE = /^(?:\[\d* ?\]|\{\})$/
const SCALAR_AT_END = /(?:^|: )("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false|null)$/

/**
 * The last JSON value in the answer, of the schema's `type` if there is such a one. It is given even if it is broken or
 * cut off, since an earlier draft or a value from inside it would be a wrong answer that might pass.
 */
export function findJson(answer: string, type: unknown): string | undefined {
  const parts = answer.replace(REASONING, "").split(FENCE)
  const values = parts.flatMap((part) => valuesIn(part.trim()))
  return values.findLast((value) => isOfType(value, type)) ?? values.at(-1)
}

function isOfType(value: string, type: unknown): boolean {
  if (type === "object") return value.startsWith("{")
  if (type === "array") return value.startsWith("[")
  const isCollection = /^[{[]/.test(value)
  return typeof type === "string" ? !isCollection : isCollection
}

function valuesIn(text: string): ReadonlyArray<string> {
  if (SCALAR_AT_END.exec(text)?.[1] === text) return [text]
  const values: Array<string> = []
  let rest = text
  for (let start = rest.search(OPENING); start >= 0; start = rest.search(OPENING)) {
    const end = closingOf(rest, start)
    const before = rest.slice(0, start)
    const value = rest.slice(start, end)
    rest = rest.slice(end)
    const standsAlone = /(?:^|\n|: )$/.test(before) && /^(?:$|\r?\n)/.test(rest)
    if (PROSE.test(value) && !standsAlone) continue
    // Values in a row are a list that lost its brackets. The last of them alone would lose the others.
    const isInRow = values.length > 0 && /^[\s,]*$/.test(before)
    values.push(isInRow ? values.pop() + before + value : value)
  }
  const scalar = SCALAR_AT_END.exec(rest.slice(rest.lastIndexOf("\n") + 1))?.[1]
  return scalar === undefined ? values : [...values, scalar]
}

/** Just past the bracket that closes the one at `start`, or the end of the text if none does. */
function closingOf(text: string, start: number): number {
  let depth = 0
  for (const { 0: token, index } of text.slice(start).matchAll(STRING_OR_BRACKET)) {
    if (token === "{" || token === "[") depth++
    if ((token === "}" || token === "]") && --depth === 0) return start + index + 1
  }
  return text.length
}
