// Gives what was found in a TOML file's values its place in the text. The second parse is paid only by a file that
// has something to report.
import { type AST, parseTOML } from "toml-eslint-parser"
import { placesIn, type Problem, type Span } from "../../problems/problem.ts"

export type KeyPath = ReadonlyArray<string | number>

export interface Finding {
  readonly at: KeyPath
  /** The key itself, or a stretch of the string that it holds. The whole value if unset. */
  readonly part?: "key" | Span
  readonly message: string
  readonly fix?: string | undefined
}

interface Entry {
  readonly key: AST.TOMLNode
  readonly value?: AST.TOMLContentNode
}

/** Neither a question's wording nor a place may depend on how an editor chose to save the file. */
export const normalize = (saved: string): string => saved.replaceAll(/^\uFEFF|\r(?=\n)/g, "")

/** In the order of the text. */
export function placeFindings(path: string, saved: string, findings: ReadonlyArray<Finding>): Array<Problem> {
  if (findings.length === 0) return []
  const text = normalize(saved)
  const entries = entriesOf(text)
  const offsets = new Map<AST.TOMLNode, ReadonlyArray<number>>()

  function spanOf({ at, part }: Finding): Span {
    const entry = entries.get(JSON.stringify(at))
    if (!entry) return { start: 0, end: 0 }
    const node = part === "key" ? entry.key : (entry.value ?? entry.key)
    const [start, end] = node.range
    if (typeof part !== "object") return { start, end }
    if (!offsets.has(node)) offsets.set(node, characterOffsets(text.slice(start, end)))
    const within = offsets.get(node)!
    return { start: start + (within[part.start] ?? 0), end: start + (within[part.end] ?? 0) }
  }

  const placeOf = placesIn(text)
  return findings
    .map((finding) => ({ finding, span: spanOf(finding) }))
    .toSorted((a, b) => a.span.start - b.span.start)
    .map(({ finding: { message, fix }, span }) => ({ message, path, place: placeOf(span), fix }))
}

/** Every key and list item, by its path as JSON. */
function entriesOf(text: string): Map<string, Entry> {
  const entries = new Map<string, Entry>()

  function add(at: KeyPath, entry: Entry): void {
    const id = JSON.stringify(at)
    if (!entries.has(id)) entries.set(id, entry)
    const { value } = entry
    if (value?.type === "TOMLInlineTable") for (const pair of value.body) addPair(at, pair)
    if (value?.type === "TOMLArray") value.elements.forEach((item, i) => add([...at, i], { key: item, value: item }))
  }

  function addPair(table: KeyPath, { key: { keys }, value }: AST.TOMLKeyValue): void {
    const at = [...table]
    for (const key of keys) {
      at.push(key.type === "TOMLBare" ? key.name : key.value)
      add(at, key === keys.at(-1) ? { key, value } : { key })
    }
  }

  for (const node of parseTOML(text, { tomlVersion: "1.1" }).body[0].body) {
    if (node.type === "TOMLKeyValue") addPair([], node)
    else {
      const { resolvedKey, key, body } = node
      resolvedKey.forEach((_, i) => add(resolvedKey.slice(0, i + 1), { key: key.keys[i] ?? key }))
      for (const pair of body) addPair(resolvedKey, pair)
    }
  }
  return entries
}

const BASIC_PIECE = /(\\[ \t]*\n\s*)|\\(?:x\w{2}|u\w{4}|U0000\w{4})|(\\U\w{8})|\\.|[^]/g

/** Where each UTF-16 unit of a string's value was written in its source, which has quotes and escapes. */
function characterOffsets(source: string): Array<number> {
  const opening = /^(?:"""|''')\n?|^./.exec(source)![0].length
  const pieces = source.slice(opening).matchAll(source.startsWith('"') ? BASIC_PIECE : /[^]/g)
  return [...pieces].flatMap(({ 1: lineJoin, 2: astral, index }) =>
    lineJoin ? [] : astral ? [opening + index, opening + index] : opening + index,
  )
}
