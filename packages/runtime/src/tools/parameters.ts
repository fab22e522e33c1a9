// Reading a tool's JSON Schema: what it says of each value, and the form in which model hosts take it.
import type { JsonSchema, ToolSpec } from "@village/core/chat/chat-model"
import * as Arr from "effect/Array"
import * as Equal from "effect/Equal"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Struct from "effect/Struct"

/** Schemas come from outside, so a keyword's value may be of any kind. */
export const listIn = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])
export const objectIn = (value: unknown): JsonSchema => (Predicate.isObject(value) ? value : {})

/** What a `$ref` within the same schema points to. */
function targetOf(reference: unknown, root: JsonSchema): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined
  const keys = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
  return keys.slice(1).reduce<unknown>((at, key) => Reflect.get(Object(at), key), root)
}

const alwaysApplied = (schema: JsonSchema, root: JsonSchema) => [targetOf(schema.$ref, root), ...listIn(schema.allOf)]

const everApplied = (schema: JsonSchema, root: JsonSchema) => [
  ...alwaysApplied(schema, root),
  ...listIn(schema.anyOf),
  ...listIn(schema.oneOf),
  ...Object.values(objectIn(schema.dependentSchemas)),
  schema.then,
  schema.else,
]

/** These schemas with all that they refer to or combine, each once: every schema that may speak of the same value. */
export function partsOf(schemas: ReadonlyArray<unknown>, root: JsonSchema, within = everApplied): Array<JsonSchema> {
  const parts = new Set<JsonSchema>(schemas.filter(Predicate.isObject))
  for (const part of parts) for (const inner of within(part, root)) if (Predicate.isObject(inner)) parts.add(inner)
  return [...parts]
}

/** Anthropic and OpenAI refuse a whole request if one tool has any of these at its root. */
const COMBINING = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"]

/** OpenAI refuses a whole request for one list that does not say what it holds. */
function withItems(_: string, value: unknown): unknown {
  const schema = objectIn(value)
  return [schema.type].flat().includes("array") ? { ...schema, items: schema.items ?? {} } : value
}

/**
 * A tool as a model is told of it. Its root is one plain object with the properties of every alternative, and the rules
 * that this leaves out are added to its description. Arguments are still held to the tool's own schema.
 */
export function specOf({ name, description, parameters }: ToolSpec): ToolSpec {
  const root = objectIn(JSON.parse(JSON.stringify(parameters), withItems))
  const rules = Struct.pick(root, COMBINING)
  if (Record.isEmptyRecord(rules)) {
    return { name, description, parameters: { ...root, type: "object", properties: root.properties ?? {} } }
  }
  const declared = partsOf([root], root).flatMap(({ properties }) => Object.entries(objectIn(properties)))
  const properties = Record.map(
    Arr.groupBy(declared, ([key]) => key),
    (entries) => {
      const forms = Arr.dedupeWith(entries, Equal.equals).map(([, form]) => form)
      return forms.length === 1 ? forms[0] : { anyOf: forms }
    },
  )
  const required = [...new Set(partsOf([root], root, alwaysApplied).flatMap((part) => listIn(part.required)))]
  return {
    name,
    description: `${description}\n\nIts arguments must also meet this JSON Schema: ${JSON.stringify(rules)}`,
    parameters: { ...Struct.omit(root, COMBINING), type: "object", properties, required },
  }
}
