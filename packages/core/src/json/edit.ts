// Changing one value in JSON text, and leaving every other character as its author wrote it.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser"
import type { JsonPath } from "./finding.ts"

/** `set` and `append` make the last key of `at` if it is missing. Removing what is not there changes nothing. */
export type JsonEdit =
  | { readonly op: "set" | "append"; readonly at: JsonPath; readonly value: unknown }
  | { readonly op: "remove"; readonly at: JsonPath }

export function applyJsonEdit(text: string, edit: JsonEdit): string {
  const root = parseTree(text)
  const node = root && findNodeAtLocation(root, [...edit.at])
  if (edit.op === "remove") return node ? remove(text, node.parent?.type === "property" ? node.parent : node) : text
  if (edit.op === "append" && node?.type === "array") return insert(text, node, "", edit.value)

  const value = edit.op === "append" ? [edit.value] : edit.value
  if (node) return splice(text, node.offset, endOf(node), inline(value))
  const parent = root && findNodeAtLocation(root, edit.at.slice(0, -1))
  if (parent?.type !== "object") throw new Error(`there is no object to hold ${edit.at.join(".")}`)
  return insert(text, parent, `${JSON.stringify(edit.at.at(-1))}: `, value)
}

const endOf = (node: Node): number => node.offset + node.length

const splice = (text: string, start: number, end: number, put = ""): string =>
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

/** Takes out an item or a property, and one comma. Comments around it stay. */
function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous))
  const lead = leadOf(text, node)
  const end = comma !== undefined && comma > node.offset ? comma + 1 : endOf(node)
  const rest = text.slice(end)
  // On a line of its own it goes with its line. A line break that ends a comment must stay.
  const takesLead = lead.includes("\n") ? /^[ \t]*\r?\n/.test(rest) : end === endOf(node)
  const cut = takesLead
    ? text.slice(0, node.offset - lead.length) + rest
    : text.slice(0, node.offset) + rest.replace(/^[ \t]+/, "")
  return comma !== undefined && comma < node.offset ? splice(cut, comma, comma + 1) : cut
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined
}
