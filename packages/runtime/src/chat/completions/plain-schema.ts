import type { JsonSchema } from "@village/core/chat/chat-model"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Struct from "effect/Struct"

/** Keywords whose own keys are names, so that a parameter called `additionalProperties` is kept. */
const NAMING = new Set(["properties", "patternProperties", "$defs", "definitions"])
const LITERAL = new Set(["const", "default", "enum", "examples"])

/** The schema without the keywords that Gemini refuses, at any depth. */
export function plainSchema(schema: JsonSchema): JsonSchema {
  return Record.map(Struct.omit(schema, ["$schema", "additionalProperties"]), (value, keyword) => {
    if (LITERAL.has(keyword)) return value
    return NAMING.has(keyword) && Predicate.isObject(value) ? Record.map(value, plainWithin) : plainWithin(value)
  })
}

function plainWithin(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plainWithin)
  return Predicate.isObject(value) ? plainSchema(value) : value
}
