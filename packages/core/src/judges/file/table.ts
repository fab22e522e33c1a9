import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { nearest } from "../../problems/nearest.ts"
import { quoted } from "../../problems/problem.ts"
import type { TomlMistake, KeyPath } from "./mistakes.ts"

type Fields = Readonly<Record<string, Schema.Top>>

export type Table = Readonly<Record<string, unknown>>

export const isTable = (value: unknown): value is Table => Predicate.isObject(value) && !(value instanceof Date)

/** The fields of a table that are right. Each that is wrong, missing or unknown is added to `mistakes`. */
export function readTable<F extends Fields>(
  { fields }: Schema.Struct<F>,
  table: Table,
  at: KeyPath,
  mistakes: Array<TomlMistake>,
): Partial<Schema.Struct<F>["Type"]> {
  const keys = Object.keys(fields)
  const misspelt = new Set<string | undefined>()
  for (const key of Object.keys(table).filter((each) => !keys.includes(each))) {
    const meant = nearest(key, keys)
    misspelt.add(meant)
    const fix = meant ? `did you mean \`${meant}\`?` : `the keys here are ${keys.map(quoted).join(", ")}`
    mistakes.push({ at: [...at, key], part: "key", message: `unknown key ${quoted(key)}`, fix })
  }

  const read: Record<string, unknown> = {}
  for (const [key, field] of Object.entries(fields)) {
    const wanted = String(field.ast.annotations?.description)
    if (!Object.hasOwn(table, key)) {
      if (field.ast.context?.isOptional || misspelt.has(key)) continue
      mistakes.push({ at, part: "key", message: `\`${key}\` is missing`, fix: `add \`${key}\`: ${wanted}` })
    } else if (Schema.is(field)(table[key])) read[key] = table[key]
    else mistakes.push({ at: [...at, key], message: `\`${key}\` must be ${wanted}` })
  }
  return read as Partial<Schema.Struct<F>["Type"]>
}
