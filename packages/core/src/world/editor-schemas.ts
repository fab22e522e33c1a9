// JSON Schemas for editors, made from the same Schemas that read the files.
import * as JsonSchema from "effect/JsonSchema"
import * as Schema from "effect/Schema"
import { ActionTable, NAME, QuestionTables, RuleTable, TopTable } from "../judges/file/shape.ts"
import { WORLD_PATH } from "./layout.ts"
import { World } from "./world.ts"

const FOLDER = ".schemas"

const JudgeToml = Schema.Struct({
  questions: Schema.Record(
    Schema.String.check(Schema.isPattern(NAME)),
    Schema.Union(Object.values(QuestionTables)),
  ).annotate({ description: Schema.resolveAnnotations(TopTable.fields.questions)?.description }),
  rules: Schema.optionalKey(Schema.Array(RuleTable).annotate({ description: "Tried in order: the first match runs" })),
  otherwise: ActionTable.annotate({ description: "What happens when no rule matches" }),
})

/** Draft 7, which is the newest that both VS Code and Taplo fully read. */
export function editorSchema(file: "world" | "judge"): JsonSchema.JsonSchema {
  const { schema, definitions } = JsonSchema.toDocumentDraft07(
    file === "world"
      ? Schema.toJsonSchemaDocument(World, { onExcessProperty: "ignore" })
      : Schema.toJsonSchemaDocument(JudgeToml, { onExcessProperty: "error" }),
  )
  const title = file === "world" ? WORLD_PATH : "judge.toml"
  return { $schema: JsonSchema.META_SCHEMA_URI_DRAFT_07, title, ...schema, definitions }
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
