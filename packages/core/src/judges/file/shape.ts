// The shape of judge.toml. Each description completes "`key` must be …", and is also an editor's hint.
import * as Schema from "effect/Schema"
import { limits } from "../../limits.ts"

const text = (description: string): Schema.String =>
  Schema.String.annotate({ description: `${description}, in quotes` }).check(Schema.isPattern(/\S/))

const AnyTable = Schema.Record(Schema.String, Schema.Unknown)

export const NAME = /^(?!(?:and|or|not|in)$)[a-z][a-z0-9_]*$/

const ask = text("the question")

export const TypeTable = Schema.Struct({
  type: Schema.Literals(["choice", "score", "noul"]).annotate({ description: '"choice", "score" or "noul"' }),
})

export const QuestionTables = {
  choice: Schema.Struct({
    type: Schema.Literal("choice"),
    ask,
    options: Schema.Record(Schema.String, Schema.String)
      .annotate({ description: 'a table of 2 to 255 keys and their meanings, like { bug = "…", other = "…" }' })
      .check(Schema.isMinProperties(2), Schema.isMaxProperties(255)),
  }),
  score: Schema.Struct({
    type: Schema.Literal("score"),
    ask,
    levels: Schema.Array(text("a level"))
      .annotate({ description: 'a list of 2 to 10 levels, lowest first, like ["Minutes", "Days"]' })
      .check(Schema.isMinLength(2), Schema.isMaxLength(10)),
  }),
  noul: Schema.Struct({
    type: Schema.Literal("noul"),
    ask,
    true_if: text("what makes the answer yes"),
    false_if: text("what makes the answer no"),
  }),
}

export const ActionTable = Schema.Struct({
  to: Schema.optionalKey(
    Schema.Array(Schema.String)
      .annotate({ description: `a list of 1 to ${limits.fanout} servants' ids, like ["ix"]` })
      .check(Schema.isMinLength(1), Schema.isMaxLength(limits.fanout)),
  ),
  do: Schema.optionalKey(Schema.Literal("return").annotate({ description: '"return"' })),
  note: Schema.optionalKey(
    Schema.String.annotate({ description: "text of at most 200 characters" }).check(Schema.isPattern(/^[^]{0,200}$/u)),
  ),
})

export const RuleTable = Schema.Struct({ when: text("a condition"), ...ActionTable.fields })

/** The top level, with its tables left to be read one by one, so that a mistake in one hides none in another. */
export const TopTable = Schema.Struct({
  questions: AnyTable.annotate({ description: `1 to ${limits.questions} tables, each headed [questions.NAME]` }).check(
    Schema.isMinProperties(1),
    Schema.isMaxProperties(limits.questions),
  ),
  rules: Schema.optionalKey(
    Schema.Array(Schema.Unknown)
      .annotate({ description: `at most ${limits.rules} tables, each headed [[rules]]` })
      .check(Schema.isMaxLength(limits.rules)),
  ),
  otherwise: AnyTable.annotate({ description: "a table headed [otherwise], for when no rule matches" }),
})
