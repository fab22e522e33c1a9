import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser"
import { placesIn, type Problem } from "../problems/problem.ts"

export type JsonPath = ReadonlyArray<string | number>

/** A mistake in a JSON value, before it has a place in the text. */
export interface JsonMistake {
  readonly at: JsonPath
  /** Points at the last key of `at`, not at its value. */
  readonly onKey?: boolean
  readonly message: string
  readonly fix?: string | undefined
}

/** Enough to mend in one sitting, and few enough that a wholly wrong file is refused quickly. */
export const MOST_PROBLEMS = 100

/** `agents[0].id` */
export const formatPath = (at: JsonPath): string =>
  at.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("")

/** Gives each mistake its line and column, in the order of the file. */
export function locate(path: string, text: string, mistakes: ReadonlyArray<JsonMistake>): Array<Problem> {
  if (mistakes.length === 0) return []
  const root = parseTree(text)
  const placeOf = placesIn(text)
  return mistakes
    .slice(0, MOST_PROBLEMS)
    .map((mistake) => ({ ...mistake, node: root && nodeOf(root, mistake) }))
    .sort((a, b) => (a.node?.offset ?? 0) - (b.node?.offset ?? 0))
    .map(({ message, fix, node }) => {
      const start = node?.offset ?? 0
      const length = node?.children ? 1 : (node?.length ?? 1)
      return { message, path, place: placeOf({ start, end: start + length }), fix }
    })
}

function nodeOf(root: Node, { at, onKey }: Pick<JsonMistake, "at" | "onKey">): Node {
  const node = findNodeAtLocation(root, [...at])
  // A key that is missing is shown at whatever should have held it.
  if (!node) return nodeOf(root, { at: at.slice(0, -1) })
  return (onKey ? node.parent?.children?.[0] : undefined) ?? node
}
