// The library's own printer would re-indent and re-space the whole file, so only new values go through it.
import type { Span } from "@village/core/problems/problem"
import * as YAML from "yaml"
import { type Format, syntaxError } from "./format.ts"
import { type Key, withValue } from "./key.ts"
import {
  addEntry,
  beginsLine,
  indentRest,
  insert,
  lineEnd,
  lineStart,
  removeEntry,
  removeLines,
  splice,
} from "./splice.ts"

type Node = YAML.ParsedNode
type Collection = YAML.YAMLMap.Parsed | YAML.YAMLSeq.Parsed

// The check for repeated keys takes quadratic time. Without it the last one counts, as in JSON.
const PARSING = {
  uniqueKeys: false,
  intAsBigInt: true,
  keepSourceTokens: true,
  prettyErrors: false,
  logLevel: "silent",
} as const

/** A file of several documents is a list of them. */
export const yaml: Format = (text, path) => {
  const documents = YAML.parseAllDocuments(text, PARSING)
  const [error] = documents.flatMap((document) => document.errors)
  if (error) throw syntaxError(error.message, path, text, error.pos[0])
  const each = (read: (document: YAML.Document.Parsed) => unknown) =>
    documents.length > 1 ? documents.map(read) : documents[0] ? read(documents[0]) : null

  return {
    data: each((document) => document.toJS({ maxAliasCount: 10_000 })),
    written: each((document) => asWritten(document.contents)),
    edit: (key, value, wanted) => {
      if (documents.length <= 1) {
        const root = documents[0]?.contents
        return YAML.isCollection(root) ? edit(text, root, key, value) : appendBlock(text, wanted)
      }
      const root = documents[Number(key[0])]?.contents
      if (key.length > 1 && YAML.isCollection(root)) return edit(text, root, key.slice(1), value)
      throw new Error(`${path} holds several documents. Give a key inside one, such as [0].name.`)
    },
  }
}

function asWritten(node: Node | null): unknown {
  if (YAML.isSeq(node)) return node.items.map(asWritten)
  if (YAML.isMap(node)) return Object.fromEntries(node.items.map((pair) => [nameOf(pair), asWritten(pair.value)]))
  return YAML.isAlias(node) ? `*${node.source}` : (node?.value ?? null)
}

const nameOf = ({ key }: YAML.Pair<Node>): string => String(asWritten(key))

/** An entry of a collection, from its key or dash to the end of its value. */
interface Entry extends Span {
  readonly name: string | number
  readonly value: Node | null
  /** Just past the colon or dash. */
  readonly head: number
}

function entriesOf(text: string, node: Collection): ReadonlyArray<Entry> {
  if (YAML.isMap(node)) {
    return node.items.map((pair) => {
      const [start, keyEnd] = pair.key.range
      const head = text.indexOf(":", keyEnd) + 1
      return { name: nameOf(pair), value: pair.value, start, head, end: pair.value ? endOf(text, pair.value) : keyEnd }
    })
  }
  const tokens = node.srcToken?.type === "block-seq" ? node.srcToken.items : []
  return node.items.map((value, name) => {
    const start = tokens[name]?.start.find((token) => token.type === "seq-item-ind")?.offset ?? value.range[0]
    return { name, value, start, head: start + 1, end: endOf(text, value) }
  })
}

/** Where a value's own text ends: before the comments and blank lines that follow it. */
function endOf(text: string, node: Node): number {
  const last = isBlock(node) && node.items.at(-1)
  if (last) return endOf(text, "key" in last ? (last.value ?? last.key) : last)
  let end = node.range[1]
  while (/\s/.test(text.charAt(end - 1))) end--
  return end
}

const isBlock = (node: Node | null): node is Collection => YAML.isCollection(node) && !node.flow

function edit(text: string, node: Collection, [step, ...rest]: Key, value: unknown): string {
  const entries = entriesOf(text, node)
  const index = entries.findLastIndex(({ name }) => name === step)
  const entry = entries[index]
  const brackets = { start: node.range[0], end: node.range[1], entries }

  if (rest.length > 0 && YAML.isCollection(entry?.value)) return edit(text, entry.value, rest, value)
  if (entry && value === undefined) {
    return node.flow ? removeEntry(text, brackets, index) : removeFromBlock(text, node, entries, index)
  }
  const added = withValue(undefined, rest, value)
  if (entry) return replace(text, node, entry, added)

  const alone = withValue(undefined, [typeof step === "string" ? step : 0], added)
  if (node.flow) return addEntry(text, brackets, () => inline(alone).slice(1, -1))
  const last = entries.at(-1)!
  return insert(text, lineEnd(text, last.end), indentRest(`\n${block(text, alone)}`, columnOf(text, last.start)))
}

function replace(text: string, parent: Collection, entry: Entry, value: unknown): string {
  const old = entry.value
  const isFilled = typeof value === "object" && value !== null && Object.keys(value).length > 0
  const staysInline = parent.flow || (YAML.isCollection(old) && old.flow) || !(isFilled || /\n/.test(String(value)))
  // Where the old value is on the key's line, only it is replaced, which keeps its anchor and its comment.
  const isPlaced = old && !isBlock(old) && old.srcToken?.type !== "block-scalar" && old.range[0] < entry.end
  if (staysInline && isPlaced) return splice(text, { start: old.range[0], end: entry.end }, inline(value, old, parent))

  const endOfLine = lineEnd(text, entry.head)
  const anchor = old?.anchor ? ` &${old.anchor}` : ""
  const comment = /\s+#.*/.exec(text.slice(entry.end <= endOfLine ? entry.end : entry.head, endOfLine))
  const isInMap = YAML.isMap(parent)
  const printed = staysInline
    ? ` ${inline(value)}`
    : block(text, isInMap ? { k: value } : [value]).slice(isInMap ? 2 : 1)
  const written = anchor + printed.replace(/$/m, () => comment?.[0] ?? "")
  const span = { start: entry.head, end: parent.flow ? entry.end : lineEnd(text, entry.end) }
  return splice(text, span, indentRest(written, columnOf(text, entry.start)))
}

function removeFromBlock(text: string, node: Collection, entries: ReadonlyArray<Entry>, index: number): string {
  const entry = entries[index]!
  const next = entries[index + 1]
  if (entries.length > 1) {
    // The first key of a list item shares its line with the dash.
    if (next && !beginsLine(text, entry.start)) return splice(text, { start: entry.start, end: next.start })
    return removeLines(text, entry)
  }
  // With no entries at all, the collection would read as null.
  const empty = YAML.isMap(node) ? "{}" : "[]"
  const before = text.slice(0, entry.start).trimEnd()
  if (/^[^#]*:$/.test(before.slice(lineStart(before, before.length)))) {
    return splice(text, { start: before.length, end: lineEnd(text, entry.end) }, ` ${empty}`)
  }
  return splice(text, entry, YAML.isSeq(node) && beginsLine(text, entry.start) && before ? `  ${empty}` : empty)
}

const columnOf = (text: string, at: number): string => " ".repeat(at - lineStart(text, at))

const appendBlock = (text: string, value: unknown): string =>
  insert(text, text.length, `${/[^\n]$/.test(text) ? "\n" : ""}${block(text, value)}\n`)

// Quoting for YAML 1.1 as well keeps "no" and "on" strings for the many programs that still read that.
const PRINTING = { lineWidth: 0, compat: "yaml-1.1", flowCollectionPadding: false } as const

/** A value on lines of its own, indented as the file is. */
function block(text: string, value: unknown): string {
  const indent = Math.max(2, /:\r?\n( +)[^\s#-]/.exec(text)?.[1]?.length ?? 2)
  const indentSeq = !/^( *)[^\s#-].*:\r?\n\1- /m.test(text)
  const blockQuote = !JSON.stringify(value).includes('\\n\\n"')
  return YAML.stringify(value, { ...PRINTING, indent, indentSeq, blockQuote }).replace(/\n$/, "")
}

/** A value on one line. A string keeps the quotes of the one that it replaces. */
function inline(value: unknown, old?: Node, parent?: Collection): string {
  if (JSON.stringify(value).includes("\\n")) return JSON.stringify(value)
  const quoted = YAML.isScalar(old) && (old.type === "QUOTE_DOUBLE" || old.type === "QUOTE_SINGLE")
  const options = { ...PRINTING, collectionStyle: "flow", defaultStringType: quoted ? old.type : "PLAIN" } as const
  // Inside brackets, more characters need quoting.
  return parent?.flow ? YAML.stringify([value], options).slice(1, -2) : YAML.stringify(value, options).slice(0, -1)
}
