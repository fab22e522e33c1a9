// JSON Schemas for editors, made from the same Schemas that read the files.
import * as JsonSchema from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import {
  FactTables,
  LearningTable,
  NAME,
  OtherwiseTable,
  QuestionTables,
  RuleTable,
  TopTable,
} from "../judges/file/shape.ts"
import { descriptions, hookDescriptions } from "../world/descriptions.ts"
import { HOOKS_PATH, WORLD_PATH } from "../world/layout.ts"
import { Hook } from "../world/triggers.ts"
import { World } from "../world/world.ts"

const FOLDER = ".schemas"

/** The tables that are headed [key.NAME], each of one of several shapes. */
const namedTables = (key: "facts" | "questions", shapes: Readonly<Record<string, Schema.Top>>): Schema.Top =>
  Schema.optionalKey(
    Schema.Record(
      Schema.String.check(Schema.isPattern(new RegExp(NAME, "u"))),
      Schema.Union(Object.values(shapes)),
    ).annotate({ description: String(TopTable.fields[key].ast.annotations?.description) }),
  )

const JudgeToml = Schema.Struct({
  context: TopTable.fields.context,
  facts: namedTables("facts", FactTables),
  questions: namedTables("questions", QuestionTables),
  learning: Schema.optionalKey(
    LearningTable.annotate({
      description: "The local model decides where it can keep a promise, and a teacher the rest",
    }),
  ),
  rules: Schema.optionalKey(Schema.Array(RuleTable).annotate({ description: "Tried in order: the first match runs" })),
  otherwise: OtherwiseTable.annotate({ description: "What happens when no rule matches" }),
})

/** As much of a JSON Schema as is touched here. */
interface SchemaNode {
  type?: string | Array<string>
  description?: string | undefined
  default?: unknown
  enum?: Array<unknown>
  items?: SchemaNode
  properties?: Record<string, SchemaNode>
  required?: Array<string>
}

/** Draft 7, which is the newest that both VS Code and Taplo fully read. */
function draft7(
  title: string,
  source: Schema.Top,
  onExcessProperty: "ignore" | "error",
): SchemaNode & JsonSchema.JsonSchema {
  const { schema, definitions } = JsonSchema.toDocumentDraft07(
    Schema.toJsonSchemaDocument(source, { onExcessProperty }),
  )
  return { $schema: JsonSchema.META_SCHEMA_URI_DRAFT_07, title, ...schema, definitions }
}

const SCHEMAS = { world: worldSchema, judge: () => draft7("judge.toml", JudgeToml, "error"), hooks: hooksSchema }

export const editorSchema = (file: keyof typeof SCHEMAS): JsonSchema.JsonSchema => SCHEMAS[file]()

function hooksSchema(): JsonSchema.JsonSchema {
  const { $schema, title, definitions, ...hook } = draft7(HOOKS_PATH, Hook, "ignore")
  describe(hook, hookDescriptions, Schema.decodeSync(Hook)({ id: "a", message: "a", verify: "token", secretEnv: "A" }))
  const hooks = { type: "array", items: hook }
  return { $schema, title, anyOf: [hooks, { type: "object", properties: { hooks }, required: ["hooks"] }], definitions }
}

function worldSchema(): JsonSchema.JsonSchema {
  const root = draft7(WORLD_PATH, World, "ignore")
  // A world with one bare entry of each kind decodes to every default.
  const entry = [{ id: "any" }]
  const bare = { agents: entry, judges: entry, modelTemplates: entry, decisionModel: {}, gates: {}, answerReview: {} }
  describe(root, descriptions, Schema.decodeSync(World)(bare))
  return root
}

type Texts = { readonly [key: string]: string | readonly [string, Texts] }

/** Gives each key its description and its default, and lets one that may be unset be `null`. */
function describe(shape: SchemaNode, texts: Texts, defaults: unknown): void {
  if (shape.items) return describe(shape.items, texts, Array.isArray(defaults) ? defaults[0] : undefined)
  for (const [key, property] of Object.entries(shape.properties ?? {})) {
    const text = texts[key]
    const fallback = Predicate.isObject(defaults) ? defaults[key] : undefined
    property.description = typeof text === "object" ? text[0] : text
    if (typeof text === "object") describe(property, text[1], fallback)
    if (shape.required?.includes(key)) continue

    if (typeof text === "string") property.default = fallback
    if (typeof property.type === "string") property.type = [property.type, "null"]
    property.enum?.push(null)
  }
}

/** The schemas as a new workspace holds them, by path. */
export const editorSchemaFiles = (): Record<string, string> =>
  Object.fromEntries(
    Struct.keys(SCHEMAS).map((file) => [`${FOLDER}/${file}.json`, `${JSON.stringify(editorSchema(file), null, 2)}\n`]),
  )

/** A workspace's file with the line that points an editor at its schema, if it has one. */
export function withSchemaLink(path: string, text: string): string {
  if (path === WORLD_PATH) return text.replace("{", () => `{\n  "$schema": "./${FOLDER}/world.json",`)
  return path.endsWith("/judge.toml") ? `#:schema ../../${FOLDER}/judge.json\n${text}` : text
}
