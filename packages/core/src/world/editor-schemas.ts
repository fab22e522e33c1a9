// JSON Schemas for editors, made from the same Schemas that read the files.
import * as JsonSchema from "effect/JsonSchema"
import * as Schema from "effect/Schema"
import { ActionTable, NAME, QuestionTables, RuleTable, TopTable } from "../judges/file/shape.ts"
import * as descriptions from "./descriptions.ts"
import { WORLD_PATH } from "./layout.ts"
import { World } from "./world.ts"

const FOLDER = ".schemas"

const JudgeToml = Schema.Struct({
  questions: Schema.Record(
    Schema.String.check(Schema.isPattern(new RegExp(NAME, "u"))),
    Schema.Union(Object.values(QuestionTables)),
  ).annotate({ description: Schema.resolveAnnotations(TopTable.fields.questions)?.description }),
  rules: Schema.optionalKey(Schema.Array(RuleTable).annotate({ description: "Tried in order: the first match runs" })),
  otherwise: ActionTable.annotate({ description: "What happens when no rule matches" }),
})

/** As much of a JSON Schema as is touched here. */
interface Shape {
  type?: string | Array<string>
  enum?: Array<unknown>
  items?: Shape
  properties?: Record<string, Shape>
  required?: Array<string>
}

/** Draft 7, which is the newest that both VS Code and Taplo fully read. */
function draft7(
  title: string,
  source: Schema.Top,
  onExcessProperty: "ignore" | "error",
): Shape & JsonSchema.JsonSchema {
  const { schema, definitions } = JsonSchema.toDocumentDraft07(
    Schema.toJsonSchemaDocument(source, { onExcessProperty }),
  )
  return { $schema: JsonSchema.META_SCHEMA_URI_DRAFT_07, title, ...schema, definitions }
}

export const editorSchema = (file: "world" | "judge"): JsonSchema.JsonSchema =>
  file === "world" ? worldSchema() : draft7("judge.toml", JudgeToml, "error")

function worldSchema(): JsonSchema.JsonSchema {
  const root = draft7(WORLD_PATH, World, "ignore")
  const { agents, judges, modelTemplates, decisionModel } = root.properties ?? {}
  // What the least of worlds decodes to is every default.
  const entry = [{ id: "any" }]
  const defaults = Schema.decodeSync(World)({ agents: entry, judges: entry, modelTemplates: entry, decisionModel: {} })
  describe(root, descriptions.top, Schema.decodeSync(World)({ agents: [] }))
  describe(agents?.items, descriptions.servant, defaults.agents[0])
  describe(judges?.items, descriptions.judge, defaults.judges[0])
  describe(modelTemplates?.items, descriptions.model, defaults.modelTemplates[0])
  describe(decisionModel, descriptions.decisionModel, defaults.decisionModel)
  allowNull(root)
  return root
}

/** The types see to it that no key goes without a description. */
function describe<A extends object>(
  { properties = {}, required = [] }: Shape = {},
  texts: Readonly<Record<keyof NoInfer<A>, string>>,
  defaults: A | undefined,
): void {
  for (const [key, shape] of Object.entries(properties)) {
    const fallback = required.includes(key) ? undefined : defaults?.[key as keyof A]
    Object.assign(shape, { description: texts[key as keyof A], default: fallback })
  }
}

/** In world.json, `null` means unset. */
function allowNull({ items, properties = {}, required = [] }: Shape): void {
  if (items) allowNull(items)
  for (const [key, shape] of Object.entries(properties)) {
    allowNull(shape)
    if (required.includes(key) || typeof shape.type !== "string") continue
    shape.type = [shape.type, "null"]
    shape.enum?.push(null)
  }
}

/** Both schemas as a new workspace holds them, by path. */
export const editorSchemaFiles = (): Record<string, string> =>
  Object.fromEntries(
    (["world", "judge"] as const).map((file) => [
      `${FOLDER}/${file}.json`,
      `${JSON.stringify(editorSchema(file), null, 2)}\n`,
    ]),
  )

/** A workspace's file with the line that points an editor at its schema, if it has one. */
export function withSchemaLink(path: string, text: string): string {
  if (path === WORLD_PATH) return text.replace("{", () => `{\n  "$schema": "./${FOLDER}/world.json",`)
  return path.endsWith("/judge.toml") ? `#:schema ../../${FOLDER}/judge.json\n${text}` : text
}
