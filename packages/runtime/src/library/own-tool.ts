import type { JsonSchema } from "@village/core/chat/chat-model"
import { toolName } from "@village/core/delivery/tool-names"
import { invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { StandardSchemaV1 } from "effect/StandardSchema"
import { validatorOf } from "../tools/json-schema.ts"
import { type Tool, ToolFailure } from "../tools/tool.ts"
import type { OwnTool } from "./types.ts"

const badArguments = (mistakes: string): Effect.Effect<never, ToolFailure> =>
  Effect.fail(new ToolFailure({ message: `Error: invalid arguments: ${mistakes}` }))

const thrown = (error: unknown): ToolFailure =>
  new ToolFailure({ message: `Error: ${error instanceof Error ? error.message : String(error)}` })

const byJsonSchema = (schema: JsonSchema, args: unknown): Effect.Effect<unknown, ToolFailure> =>
  Effect.flatMap(validatorOf(schema), (validator) => {
    const mistakes = Result.isSuccess(validator)
      ? validator.success(args)
      : `the tool's schema is broken: ${validator.failure}`
    return mistakes === undefined ? Effect.succeed(args) : badArguments(mistakes)
  })

const byStandardSchema = (schema: StandardSchemaV1.Props, args: unknown): Effect.Effect<unknown, ToolFailure> =>
  Effect.flatMap(Effect.tryPromise({ try: async () => schema.validate(args), catch: thrown }), (checked) => {
    if (!checked.issues) return Effect.succeed(checked.value)
    const placed = checked.issues.map(({ path = [], message }) => {
      const keys = path.map((part) => String(typeof part === "object" ? part.key : part))
      return `${["$", ...keys].join("/")}: ${message}`
    })
    return badArguments(placed.join(", "))
  })

/** One of the person's own tools, as the runtime calls it. Throws if it could never work. */
export function ownTool(name: string, tool: OwnTool<unknown>): Tool {
  if (toolName(name) !== name)
    throw invalid(`\`${name}\` cannot be a tool's name`, "Use up to 64 letters, digits, _ or -.")
  const standard = tool.parameters["~standard"]
  if (standard && !standard.jsonSchema) {
    throw invalid(
      `the parameters of \`${name}\` cannot be described to a model`,
      "Give a JSON Schema, or a schema that implements Standard JSON Schema.",
    )
  }
  const parameters = standard ? standard.jsonSchema.input({ target: "draft-07" }) : (tool.parameters as JsonSchema)
  return {
    name,
    description: tool.description,
    parameters,
    prepare: (args, { servant }) =>
      Result.succeed({
        access: tool.readOnly ? "read" : "write",
        run: Effect.flatMap(standard ? byStandardSchema(standard, args) : byJsonSchema(parameters, args), (valid) =>
          Effect.tryPromise({
            try: async (signal) => {
              const value = await tool.run(valid, { signal, agent: servant.id })
              return typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.")
            },
            catch: thrown,
          }),
        ),
      }),
  }
}
