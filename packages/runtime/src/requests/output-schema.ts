// A request's `schema`: what the servant is told, and the check of its answer.
import type { JsonSchema } from "@village/core/chat/chat-model"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { validatorOf } from "../tools/json-schema.ts"

export const schemaInstruction = (schema: JsonSchema): string =>
  `Your final answer must be JSON that meets this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`

/** Gives the answer as bare JSON and parsed, or else what is wrong with it. Models like to put it in a code fence. */
export const checkOutput = (
  schema: JsonSchema,
  answer: string,
): Effect.Effect<Result.Result<{ readonly text: string; readonly output: unknown }, string>> =>
  Effect.map(validatorOf(schema), (validator) =>
    Result.gen(function* () {
      const text = (/^```\w*\n(.*)```$/s.exec(answer.trim())?.[1] ?? answer).trim()
      const output = yield* Result.try({ try: (): unknown => JSON.parse(text), catch: () => "it is not valid JSON" })
      const mistakes = (yield* validator)(output)
      return mistakes === undefined ? { text, output } : yield* Result.fail(mistakes)
    }),
  )
