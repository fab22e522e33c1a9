// Values as TOML 1.0 writes them, each on one line.
import * as TOML from "smol-toml"
import type { AST } from "toml-eslint-parser"
import { isTable, type Key } from "./key.ts"

/** A header or a pair names tables only: the index of a `[[table]]` is implied by its place. */
export const dotted = (key: Key): string =>
  key.flatMap((step) => (typeof step === "number" ? [] : /^[\w-]+$/.test(step) ? step : inline(step))).join(".")

const pairsOf = (table: object): ReadonlyArray<string> =>
  Object.entries(table).map(([name, value]) => `${dotted([name])} = ${inline(value)}`)

/** A table's pairs, to follow its header. */
export const linesOf = (table: object): string => ["", ...pairsOf(table)].join("\n")

/** JSON has one kind of number and of string, so a float stays a float and a literal string keeps its quotes. */
export function inline(value: unknown, old?: AST.TOMLContentNode): string {
  if (value === null || value === undefined) throw new Error("TOML has no null. Remove the key instead.")
  if (Array.isArray(value)) return `[${value.map((item) => inline(item)).join(", ")}]`
  if (isTable(value)) return Object.keys(value).length === 0 ? "{}" : `{ ${pairsOf(value).join(", ")} }`
  const was = old?.type === "TOMLValue" ? old : undefined
  if (was?.kind === "string" && was.style === "literal" && typeof value === "string" && !/['\p{Cc}]/u.test(value)) {
    return `'${value}'`
  }
  return TOML.stringify({ v: value }, { numbersAsFloat: was?.kind === "float" })
    .slice("v = ".length)
    .trimEnd()
}
