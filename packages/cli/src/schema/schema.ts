import { editorSchema } from "@village/core/workspace/editor-schemas"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { print } from "../terminal/output.ts"

export const schema: Handler<{ readonly file: "world" | "judge" | "hooks" }> = ({ file }) =>
  Effect.sync(() => print(JSON.stringify(editorSchema(file), null, 2)))
