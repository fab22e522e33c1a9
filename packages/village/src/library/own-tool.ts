import type { JsonSchema } from "@village/core/chat/chat-model"
import { invalid, quoted } from "@village/core/problems/problem"
import { toolName } from "@village/core/world/tool-names"
import type { OwnTool, StandardSchema, ToolContext } from "./api.ts"
import { expectKind } from "./options.ts"

export interface EngineTool {
  readonly name: string
  readonly description: string
  readonly parameters: JsonSchema
  readonly readOnly: boolean
  /** `call` checks the arguments itself. */
  readonly validates: boolean
  readonly call: (args: unknown, context: ToolContext) => Promise<string>
}

async function validated(schema: StandardSchema<unknown>, args: unknown): Promise<unknown> {
  const checked = await schema.validate(args)
  if (!checked.issues) return checked.value
  const placed = checked.issues.map(({ path = [], message }) => {
    const keys = path.map((part) => String(typeof part === "object" ? part.key : part))
    return `${["$", ...keys].join("/")}: ${message}`
  })
  throw new Error(`invalid arguments: ${placed.join(", ")}`)
}

function described(where: string, schema: StandardSchema<unknown>): JsonSchema {
  try {
    return schema.jsonSchema.input({ target: "draft-07" })
  } catch (error) {
    const why = schema.jsonSchema && error instanceof Error ? ` (${error.message})` : ""
    throw invalid(
      `${where}: its parameters cannot be described to a model${why}`,
      "Give a JSON Schema, or a schema that implements Standard JSON Schema.",
    )
  }
}

/** One of the person's own tools, as the engine calls it. Throws if it could never work. */
export function ownTool(name: string, tool: OwnTool<unknown>): EngineTool {
  const where = `tool ${quoted(name)}`
  if (toolName(name) !== name) throw invalid(`${where}: this cannot be a name`, "Use up to 64 letters, digits, _ or -.")
  expectKind(where, tool, "object")
  expectKind(`${where}: \`description\``, tool.description, "string")
  expectKind(`${where}: \`run\``, tool.run, "function")
  const standard = tool.parameters?.["~standard"]
  if (!standard) expectKind(`${where}: \`parameters\``, tool.parameters, "object")
  return {
    name,
    description: tool.description,
    parameters: standard ? described(where, standard) : (tool.parameters as JsonSchema),
    readOnly: tool.readOnly === true,
    validates: standard !== undefined,
    async call(args, context) {
      const value = await tool.run(standard ? await validated(standard, args) : args, context)
      return typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.")
    },
  }
}
