import type { JsonSchema } from "@village/core/chat/chat-model"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Struct from "effect/Struct"

/** Keywords whose own keys are names, so that a parameter called `additionalProperties` is kept. */
const NAMING = new Set(["properties", "patternProperties", "$defs", "definitions"])
const LITERAL = new Set(["const", "default", "enum", "examples"])

/** The schema without these keywords, at any depth. A call's arguments are still checked against the whole of it. */
export function plainSchema(schema: JsonSchema, refused: ReadonlyArray<string>): JsonSchema {
  function within(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(within)
    return Predicate.isObject(value) ? plainSchema(value, refused) : value
  }

  // The model could not guess a constant, so it is given as a choice of one.
  const stated = "const" in schema && refused.includes("const") ? { ...schema, enum: [schema.const] } : schema
  return Record.map(Struct.omit(stated, refused), (value, keyword) => {
    if (LITERAL.has(keyword)) return value
    return NAMING.has(keyword) && Predicate.isObject(value) ? Record.map(value, within) : within(value)
  })
}
