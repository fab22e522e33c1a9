import type { Span } from "@village/core/problems/problem"
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"
import { type Format, syntaxError } from "./format.ts"
import { type Key, withValue } from "./key.ts"
import { addEntry, indentRest, indentAt, removeEntry, splice } from "./splice.ts"

/** Comments and trailing commas are accepted, as tsconfig.json has them. */
export const json: Format = (text, path) => {
  const errors: Array<ParseError> = []
  const root = parseTree(text, errors, { allowTrailingComma: true })
  const [error] = errors
  if (error || !root) throw syntaxError(error ? printParseErrorCode(error.error) : "", path, text, error?.offset ?? 0)
  return { data: dataOf(root, text), edit: (key, value) => edit(text, root, key, value) }
}

function dataOf(node: Node, text: string): unknown {
  const children = node.children ?? []
  if (node.type === "array") return children.map((child) => dataOf(child, text))
  if (node.type === "object") return Object.fromEntries(children.map((p) => [nameOf(p), dataOf(valueOf(p), text)]))
  const source = sourceOf(node, text)
  return /^-?\d{16,}$/.test(source) ? BigInt(source) : node.value
}

const nameOf = (entry: Node): unknown => entry.children?.[0]?.value
const valueOf = (entry: Node): Node => (entry.type === "property" ? entry.children![1]! : entry)
const sourceOf = ({ offset, length }: Node, text: string): string => text.slice(offset, offset + length)
const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length })

function edit(text: string, node: Node, key: Key, value: unknown): string {
  const [step, ...rest] = key
  const unit = /^[ \t]+(?=["[{])/m.exec(text)?.[0] ?? ""
  const entries = node.children ?? []
  // A null, or an empty collection with no comment in it, has nothing to keep.
  if (step === undefined || /^(null|\[\s*]|{\s*})$/.test(sourceOf(node, text))) {
    const written = JSON.stringify(withValue(undefined, key, value), null, unit)
    return splice(text, spanOf(node), indentRest(written, indentAt(text, node.offset)))
  }

  const collection = { ...spanOf(node), entries: entries.map(spanOf) }
  // Of two entries with one name, the last counts.
  const index = typeof step === "number" ? step : entries.findLastIndex((entry) => nameOf(entry) === step)
  const entry = entries[index]
  if (entry && rest.length === 0 && value === undefined) return removeEntry(text, collection, index)
  if (entry) return edit(text, valueOf(entry), rest, value)
  const name = typeof step === "number" ? "" : `${JSON.stringify(step)}: `
  const added = withValue(undefined, rest, value)
  return addEntry(text, collection, (ownLine) => name + JSON.stringify(added, null, ownLine ? unit : ""))
}
