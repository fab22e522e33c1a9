import * as TOML from "smol-toml"
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser"
import { type Format, syntaxError } from "./format.ts"
import { isTable, type Key, valueAt, withValue } from "./key.ts"
import { addEntry, indentAt, insert, lineEnd, lineStart, removeEntry, removeLines, splice } from "./splice.ts"
import { dotted, inline, linesOf } from "./toml-values.ts"

type Pair = AST.TOMLKeyValue

/** A `[header]` and the pairs under it. The pairs before the first header are one too, with no header. */
interface Section {
  readonly key: Key
  readonly header?: AST.TOMLTable
  readonly pairs: ReadonlyArray<Pair>
}

export const toml: Format = (text, path) => {
  try {
    parseTOML(text)
  } catch (error) {
    throw error instanceof ParseError ? syntaxError(error.message, path, text, error.index) : error
  }
  return {
    data: TOML.parse(text, { integersAsBigInt: "asNeeded" }),
    edit: (key, value, wanted) => {
      const edited = edit(text, key, value)
      // A table that is only implied by its keys or headers goes with the last of them, and has to be written out.
      const parent = key.slice(0, -1)
      const isEmptied = parent.length > 0 && Object.keys(valueAt(wanted, parent) as object).length === 0
      return isEmptied && !isWritten(edited, parent) ? edit(edited, parent, valueAt(wanted, parent)) : edited
    },
  }
}

function isWritten(text: string, key: Key): boolean {
  try {
    return valueAt(TOML.parse(text, { integersAsBigInt: true }), key) !== undefined
  } catch {
    return false
  }
}

function sectionsOf(text: string): ReadonlyArray<Section> {
  const { body } = parseTOML(text).body[0]
  const headers = body.filter((node) => node.type === "TOMLTable")
  return [
    { key: [], pairs: body.filter((node) => node.type === "TOMLKeyValue") },
    ...headers.map((header) => ({ key: header.resolvedKey, header, pairs: header.body })),
  ]
}

const keyOf = (pair: Pair): Key => getStaticTOMLValue(pair.key)
const spanOf = ({ range: [start, end] }: AST.TOMLNode) => ({ start, end })
const startsWith = (key: Key, head: Key): boolean => head.every((step, depth) => step === key[depth])

/** How many steps two keys have in common, from their start. */
function sharedSteps(a: Key, b: Key): number {
  const differs = a.findIndex((step, depth) => step !== b[depth])
  return differs < 0 ? a.length : differs
}

function edit(text: string, key: Key, value: unknown): string {
  const sections = sectionsOf(text)
  const pairs = sections.flatMap((section) =>
    section.pairs.map((pair) => ({ pair, key: [...section.key, ...keyOf(pair)] })),
  )
  const holder = pairs.find((pair) => startsWith(key, pair.key))
  if (holder && (value !== undefined || key.length > holder.key.length)) {
    return editValue(text, holder.pair.value, key.slice(holder.key.length), value)
  }

  // Whatever is there is spread over lines and sections. All go, except a header that can hold the new table.
  const isOwn = (section: Section) => section.key.length === key.length && startsWith(key, section.key)
  const own = isTable(value) ? sections.find(isOwn) : undefined
  const headers = sections.flatMap(
    (section) => (section !== own && startsWith(section.key, key) && section.header) || [],
  )
  const removed = [...headers, ...pairs.filter((at) => startsWith(at.key, key)).map(({ pair }) => pair)]
    .filter((node) => !headers.some((header) => header === node.parent))
    .sort((a, b) => b.range[0] - a.range[0])
  const cleared = removed.reduce(removeWithGap, text)
  const header = own && sectionsOf(cleared).find(isOwn)?.header
  if (header) return insert(cleared, lineEnd(cleared, header.key.range[1]), linesOf(value as object))
  return value === undefined ? cleared : add(cleared, key, value)
}

/** A section takes the blank line above it along. */
function removeWithGap(text: string, node: AST.TOMLTable | Pair): string {
  const { start, end } = spanOf(node)
  const above = lineStart(text, Math.max(0, lineStart(text, start) - 1))
  const hasGap = node.type === "TOMLTable" && text.slice(above, start).trim() === ""
  return removeLines(text, { start: hasGap ? above : start, end })
}

function add(text: string, key: Key, value: unknown): string {
  const sections = sectionsOf(text)
  const home = sections
    .filter((section) => startsWith(key, section.key))
    .reduce((a, b) => (b.key.length > a.key.length ? b : a))
  const rest = key.slice(home.key.length)
  const index = rest.findIndex((step) => typeof step === "number")
  const names = index < 0 ? rest : rest.slice(0, index)
  const added = withValue(undefined, rest.slice(names.length + 1), value)

  const list = [...home.key, ...names]
  const lastOfList = sections.findLast((section) => startsWith(section.key, list))?.header
  if (index >= 0 && lastOfList) {
    if (!isTable(added)) throw new Error(`${dotted(names)} is a list of [[tables]], so the value must be an object.`)
    return insert(text, lineEnd(text, lastOfList.range[1]), `\n\n[[${dotted(list)}]]${linesOf(added)}`)
  }

  const leaf = index < 0 ? value : [added]
  const kin = home.pairs.findLast((pair) => keyOf(pair)[0] === names[0])
  // `[a.b.c]` implies the table a.b, which a dotted key under `[a]` may not add to. It needs a header of its own.
  const byHeaders = Math.max(...sections.map((section) => sharedSteps(section.key, list)))
  const byPairs = Math.max(0, ...home.pairs.map((pair) => sharedSteps(keyOf(pair), names)))
  const isImplied = byHeaders > home.key.length + byPairs
  if (isImplied || (!home.header && !kin && (isTable(leaf) || names.length > 1))) {
    const [table, content] = isTable(leaf) ? [list, leaf] : [list.slice(0, -1), withValue({}, list.slice(-1), leaf)]
    const relative = isImplied && sections.findLast((section) => sharedSteps(section.key, list) === byHeaders)?.header
    const at = relative ? lineEnd(text, relative.range[1]) : text.trimEnd().length
    return insert(text, at, `${text.trim() && "\n\n"}[${dotted(table)}]${linesOf(content as object)}`)
  }
  const line = `${dotted(names)} = ${inline(leaf)}`
  const last = kin ?? home.pairs.at(-1) ?? home.header
  return last
    ? insert(text, lineEnd(text, last.range[1]), `\n${indentAt(text, last.range[0])}${line}`)
    : insert(text, 0, `${line}\n`)
}

/** Edits inside the value of one pair. */
function editValue(text: string, node: AST.TOMLContentNode, key: Key, value: unknown): string {
  if (key.length === 0 || node.type === "TOMLValue") return splice(text, spanOf(node), inline(value, node))
  const entries =
    node.type === "TOMLArray"
      ? node.elements.map((element, index) => ({ key: [index], node: element, value: element }))
      : node.body.map((pair) => ({ key: keyOf(pair), node: pair, value: pair.value }))
  const collection = { ...spanOf(node), entries: entries.map((entry) => spanOf(entry.node)) }
  const index = entries.findIndex((entry) => startsWith(key, entry.key))
  const entry = entries[index]
  if (entry && value === undefined && entry.key.length === key.length) return removeEntry(text, collection, index)
  if (entry) return editValue(text, entry.value, key.slice(entry.key.length), value)
  // In `{ a.b = 1 }` the table a is implied, and can only be added to by another dotted key.
  const depth = 1 + Math.max(0, ...entries.map((other) => sharedSteps(other.key, key)))
  const inner = entries.findIndex((other) => startsWith(other.key, key))
  if (inner >= 0 && value === undefined) return removeEntry(text, collection, inner)
  if (inner >= 0) return splice(text, collection.entries[inner]!, `${dotted(key)} = ${inline(value)}`)
  const added = inline(withValue(undefined, key.slice(depth), value))
  const name = node.type === "TOMLArray" ? "" : `${dotted(key.slice(0, depth))} = `
  return addEntry(text, collection, () => name + added)
}
