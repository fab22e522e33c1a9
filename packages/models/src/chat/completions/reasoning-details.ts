// OpenRouter streams each block of `reasoning_details` in fragments, and the host behind it checks the whole block
// against its signature.
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"

type Detail = Readonly<Record<string, unknown>>

/** The field that comes in fragments, by the kind of block. Encrypted blocks come whole. */
const STREAMED_FIELD = new Map<unknown, string>([
  ["reasoning.text", "text"],
  ["reasoning.summary", "summary"],
])

const textOf = (value: unknown): string => (typeof value === "string" ? value : "")

/** Adds a fragment to the block that it goes on with, or else begins a new one. */
export function addFragment(details: Array<unknown>, fragment: unknown): void {
  const field = Predicate.isObject(fragment) && STREAMED_FIELD.get(fragment.type)
  const at = field ? details.findLastIndex((block) => isSameBlock(block, fragment)) : -1
  const block = details[at]
  // A signature ends its block. Some hosts give the next block the same index.
  if (!field || !Predicate.isObject(block) || (block.signature && fragment[field])) {
    details.push(fragment)
    return
  }
  const given = Record.filter(fragment, (value) => value !== null && value !== "")
  details[at] = { ...block, ...given, [field]: textOf(block[field]) + textOf(fragment[field]) }
}

function isSameBlock(block: unknown, fragment: Detail): boolean {
  if (!Predicate.isObject(block) || block.type !== fragment.type) return false
  return ["index", "id"].every((key) => (block[key] ?? fragment[key]) === (fragment[key] ?? block[key]))
}
