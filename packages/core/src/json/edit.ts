// Changing values in JSON text, and leaving every other character as its author wrote it.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser"
import type { Span } from "../problems/problem.ts"
import type { JsonPath } from "./mistake.ts"

/** Makes the last key of `at` if it is missing. */
interface Addition {
  readonly op: "set" | "append"
  readonly at: JsonPath
  readonly value: unknown
}

/** Removing what is not there changes nothing. */
export type JsonEdit = Addition | { readonly op: "remove"; readonly at: JsonPath }

/** The removals come first and all at once, so one never moves another's index. The rest follow in order. */
export function applyJsonEdits(text: string, edits: ReadonlyArray<JsonEdit>): string {
  const removals = edits.filter((edit) => edit.op === "remove").map(({ at }) => at)
  return edits.filter((edit) => edit.op !== "remove").reduce(add, remove(text, removals))
}

function add(text: string, edit: Addition): string {
  const root = parseTree(text)
  const node = root && findNodeAtLocation(root, [...edit.at])
  if (edit.op === "append" && node?.type === "array") return insert(text, node, "", edit.value)

  const value = edit.op === "append" ? [edit.value] : edit.value
  if (node) return splice(text, node.offset, endOf(node), inline(value))
  const parent = root && findNodeAtLocation(root, edit.at.slice(0, -1))
  if (parent?.type !== "object") throw new Error(`there is no object to hold ${edit.at.join(".")}`)
  return insert(text, parent, `${JSON.stringify(edit.at.at(-1))}: `, value)
}

const endOf = (node: Node): number => node.offset + node.length

const splice = (text: string, start: number, end: number, put: string): string =>
  text.slice(0, start) + put + text.slice(end)

/** `{ "id": "ix", "to": ["a", "b"] }` */
const inline = (value: unknown): string =>
  JSON.stringify(value, null, 1)
    .replaceAll(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replaceAll(/\n */g, " ")

/** The white space before a node. */
const leadOf = (text: string, { offset }: Node): string => text.slice(text.slice(0, offset).trimEnd().length, offset)

/** Adds a last item or property, laid out like the one before it. */
function insert(text: string, parent: Node, key: string, value: unknown): string {
  const last = parent.children?.at(-1)
  if (!last) return splice(text, parent.offset + 1, parent.offset + 1, key + inline(value))

  const [newline] = /\r?\n[ \t]*$/.exec(leadOf(text, last)) ?? []
  if (!newline) return splice(text, endOf(last), endOf(last), `, ${key}${inline(value)}`)

  const inner = last.type === "object" && last.children?.[0] ? leadOf(text, last.children[0]) : ""
  const indent = inner.startsWith(newline) ? inner.slice(newline.length) : ""
  const written = indent ? JSON.stringify(value, null, indent).replaceAll("\n", newline) : inline(value)
  // A trailing comma and a comment stay on their line.
  const [rest = "", comma] = /^([ \t]*,)?(?:[ \t]*\/\/[^\r\n]*)?/.exec(text.slice(endOf(last))) ?? []
  const added = comma ? `${rest}${newline}${key}${written},` : `,${rest}${newline}${key}${written}`
  return splice(text, endOf(last), endOf(last) + rest.length, added)
}

/** Takes out items and properties, each with one comma. Comments around them stay. */
function remove(text: string, paths: ReadonlyArray<JsonPath>): string {
  const root = paths.length ? parseTree(text) : undefined
  const found = paths.flatMap((at) => (root && findNodeAtLocation(root, [...at])) ?? [])
  const gone = new Set(found.map((node) => (node.parent?.type === "property" ? node.parent : node)))
  let kept = ""
  let from = 0
  for (const { start, end } of [...gone]
    .flatMap((node) => cutsFor(text, node, gone))
    .sort((a, b) => a.start - b.start)) {
    kept += text.slice(from, Math.max(from, start))
    from = Math.max(from, end)
  }
  return kept + text.slice(from)
}

function cutsFor(text: string, node: Node, gone: ReadonlySet<Node>): Array<Span> {
  const comma = commaAfter(text, node)
  const end = comma === undefined ? endOf(node) : comma + 1
  const lead = leadOf(text, node)
  const [after = "", lineEnd] = /^[ \t]*(\r?\n)?/.exec(text.slice(end)) ?? []
  // On a line of its own it goes with its line. A line break that ends a comment must stay.
  const takesLead = lead.includes("\n") ? lineEnd !== undefined : comma === undefined
  const own = takesLead
    ? { start: node.offset - lead.length, end }
    : { start: node.offset, end: lineEnd ? end : end + after.length }
  if (comma !== undefined) return [own]

  // It was the last, so whatever is last now must lose its comma.
  const last = node.parent?.children?.findLast((sibling) => !gone.has(sibling))
  const spare = last && commaAfter(text, last)
  return spare === undefined ? [own] : [own, { start: spare, end: spare + 1 }]
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined
}
