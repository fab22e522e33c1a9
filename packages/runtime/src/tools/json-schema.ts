import type { JsonSchema } from "@village/core/chat/chat-model"
import { errorMessage } from "@village/core/problems/error-message"
import type { Ajv } from "ajv"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import * as Result from "effect/Result"

/** Says what is wrong with a value, if anything is. */
export type Validator = (value: unknown) => string | undefined

type Compiled = Result.Result<Validator, string>

const compiled = new WeakMap<JsonSchema, Compiled>()

const OPTIONS = { strict: false, allErrors: true, validateFormats: false, logger: false } as const

/**
 * An `Ajv` keeps all that it compiles, under each `$id`, so every schema gets its own. They share the one that checks
 * schemas, whose meta-schema takes twenty times as long to compile.
 */
const compilerOf = Function.memoize((Dialect: typeof Ajv) => {
  const checker = new Dialect(OPTIONS)
  return (rules: JsonSchema): Validator => {
    if (!checker.validateSchema(rules)) throw new Error(`schema is invalid: ${checker.errorsText()}`)
    const validate = new Dialect({ ...OPTIONS, validateSchema: false }).compile(rules)
    return (value) =>
      validate(value) ? undefined : checker.errorsText(validate.errors?.slice(0, 10), { dataVar: "$" })
  }
})

async function compile(schema: JsonSchema): Promise<Compiled> {
  // `$async` is Ajv's own word, and would make it answer with a promise.
  const { $schema, $async: _, ...rules } = schema
  const Dialect = /draft-0[4-7]/.test(String($schema))
    ? (await import("ajv")).Ajv
    : (await import("ajv/dist/2020.js")).Ajv2020
  const validator = Result.try({ try: () => compilerOf(Dialect)(rules), catch: errorMessage })
  compiled.set(schema, validator)
  return validator
}

/** The check for a person's own JSON Schema, or else what is wrong with the schema. */
export const validatorOf = (schema: JsonSchema): Effect.Effect<Compiled> =>
  Effect.suspend(() => {
    const known = compiled.get(schema)
    return known ? Effect.succeed(known) : Effect.promise(() => compile(schema))
  })
