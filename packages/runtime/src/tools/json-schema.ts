import type { JsonSchema } from "@village/core/chat/chat-model"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

/** Says what is wrong with a value, if anything is. */
export type Validator = (value: unknown) => string | undefined

const compiled = new WeakMap<JsonSchema, Result.Result<Validator, string>>()

async function compile(schema: JsonSchema): Promise<Result.Result<Validator, string>> {
  const { $schema, ...rules } = schema
  const Ajv = /draft-0[4-7]/.test(String($schema))
    ? (await import("ajv")).Ajv
    : (await import("ajv/dist/2020.js")).Ajv2020
  const ajv = new Ajv({ strict: false, allErrors: true, validateFormats: false, logger: false })
  const validator = Result.try({
    try: (): Validator => {
      const validate = ajv.compile(rules)
      return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors?.slice(0, 10), { dataVar: "$" }))
    },
    catch: errorMessage,
  })
  compiled.set(schema, validator)
  return validator
}

/** The check for a person's own JSON Schema, or else what is wrong with the schema. */
export const validatorOf = (schema: JsonSchema): Effect.Effect<Result.Result<Validator, string>> =>
  Effect.suspend(() => {
    const known = compiled.get(schema)
    return known ? Effect.succeed(known) : Effect.promise(() => compile(schema))
  })
