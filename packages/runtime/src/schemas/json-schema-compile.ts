// Turns a JSON Schema of any draft into a check. Worker threads load this too, so it throws plain errors.
import type { JsonSchema } from "@village/core/chat/chat-model"
import type { Ajv, ErrorObject, FuncKeywordDefinition, Options } from "ajv"
import { remainder } from "effect/Number"

/** Says what is wrong with a value, if anything is. */
export type Check = (value: unknown) => string | undefined

const DRAFTS = {
  "2020-12": async () => (await import("ajv/dist/2020.js")).Ajv2020,
  "2019-09": async () => (await import("ajv/dist/2019.js")).Ajv2019,
  "draft-07": async () => (await import("ajv")).Ajv,
  "draft-04": async () => (await import("ajv-draft-04")).default.default,
}
type Draft = keyof typeof DRAFTS

/** The drafts to try, in order. Many schemas name none, or use another's spelling of tuples or `exclusiveMinimum`. */
function draftsOf(schema: JsonSchema): ReadonlyArray<Draft> {
  const named = String(schema.$schema)
  if (named.includes("draft-04")) return ["draft-04", "draft-07"]
  const openApi = /"exclusiveM(?:in|ax)imum":(?:true|false)/.test(JSON.stringify(schema)) ? ["draft-04" as const] : []
  if (/draft-0[5-7]/.test(named)) return ["draft-07", ...openApi]
  return named.includes("2019-09") ? ["2019-09"] : ["2020-12", "2019-09", ...openApi]
}

const OPTIONS: Options = { strict: false, strictNumbers: true, allErrors: true, inlineRefs: false, logger: false }

/** In binary fractions, which Ajv's own keyword divides, 19.99 is no multiple of 0.01. */
const decimalMultipleOf: FuncKeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  errors: false,
  error: { message: ({ schema }) => `must be a multiple of ${schema}` },
  validate: (step: number, value: number) => remainder(value, step) === 0,
}

/**
 * An `Ajv` keeps all that it compiles, under each `$id`, so every schema gets its own. They share the one that checks
 * schemas, whose meta-schema takes twenty times as long to compile.
 */
const schemaCheckers = new Map<Draft, Pick<Ajv, "validateSchema" | "errorsText">>()

/** Throws what is wrong with the schema. `options` brings the formats and the engine for patterns. */
export async function compileSchema(schema: JsonSchema, options: Options = {}): Promise<Check> {
  // `$async` is Ajv's own word, and would make it answer with a promise.
  const { $schema: _, $async: __, ...rules } = schema
  let firstComplaint: string | undefined
  for (const draft of draftsOf(schema)) {
    const Dialect = await DRAFTS[draft]()
    const checker = schemaCheckers.get(draft) ?? new Dialect({ ...OPTIONS, validateFormats: false })
    schemaCheckers.set(draft, checker)
    if (!checker.validateSchema(rules)) {
      firstComplaint ??= checker.errorsText()
      continue
    }
    const ajv = new Dialect({ ...OPTIONS, ...options, validateSchema: false })
    ajv.removeKeyword("multipleOf").addKeyword(decimalMultipleOf)
    // Ajv refuses `id` in later drafts, where it is a label like any other. Zod's `.meta()` writes it.
    if (draft !== "draft-04") ajv.removeKeyword("id")
    const validate = ajv.compile(rules)
    return (value) => (validate(value) ? undefined : validate.errors?.slice(0, 10).map(describe).join(", "))
  }
  throw new Error(`schema is invalid: ${firstComplaint}`)
}

/** Ajv's message leaves out which property was one too many, and a model cannot mend what is not named. */
function describe({ instancePath, message, params }: ErrorObject): string {
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty
  return `$${instancePath} ${extra === undefined ? message : `must not have the property ${JSON.stringify(extra)}`}`
}
