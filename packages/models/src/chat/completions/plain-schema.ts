import type { JsonSchema } from "@village/core/chat/chat-model"
import { rewriteSchema } from "@village/core/chat/rewrite-schema"
import * as Struct from "effect/Struct"

/** The schema without these keywords, at any depth. A call's arguments are still checked against the whole of it. */
export const plainSchema = (schema: JsonSchema, refused: ReadonlyArray<string>): JsonSchema =>
  rewriteSchema(schema, (part) => {
    // The model could not guess a constant, so it is given as a choice of one.
    const stated = "const" in part && refused.includes("const") ? { ...part, enum: [part.const] } : part
    return Struct.omit(stated, refused)
  })
