import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type { JsonSchema } from "./chat-model.ts"

/** Keywords whose own keys are names, so that a property called `nullable` is not taken for that keyword. */
const NAMING = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"])
const LITERAL = new Set(["const", "default", "enum", "examples"])

/** Applies `rewrite` to each schema within this one, and then to the whole. */
export function rewriteSchema(schema: JsonSchema, rewrite: (part: JsonSchema) => JsonSchema): JsonSchema {
  function within(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(within)
    return Predicate.isObject(value) ? rewriteSchema(value, rewrite) : value
  }

  return rewrite(
    Record.map(schema, (value, keyword) => {
      if (LITERAL.has(keyword)) return value
      return NAMING.has(keyword) && Predicate.isObject(value) ? Record.map(value, within) : within(value)
    }),
  )
}
