import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { parse, TomlError } from "smol-toml"
import type { Question } from "../decision/question.ts"
import { nearest } from "../problems/nearest.ts"
import { type Problem, quoted } from "../problems/problem.ts"
import { Id } from "../world/world.ts"
import type { Scope } from "./condition/comparison.ts"
import { parseCondition } from "./condition/parse.ts"
import { type TomlMistake, type KeyPath, normalize, placeMistakes } from "./file/mistakes.ts"
import { ActionTable, NAME, QuestionTables, RuleTable, TopTable, TypeTable } from "./file/shape.ts"
import { isTable, readTable, type Table } from "./file/table.ts"
import type { Action, JudgeFile, Rule } from "./judge.ts"

/** A judge.toml, or everything that is wrong with it. */
export function parseJudgeFile(path: string, text: string): Result.Result<JudgeFile, ReadonlyArray<Problem>> {
  const mistakes: Array<TomlMistake> = []
  try {
    const file = readFile(parse(normalize(text)), mistakes)
    return file && mistakes.length === 0 ? Result.succeed(file) : Result.fail(placeMistakes(path, text, mistakes))
  } catch (error) {
    if (error instanceof TomlError) return Result.fail([syntaxProblem(path, normalize(text), error)])
    throw error
  }
}

function syntaxProblem(path: string, text: string, { message, line, column }: TomlError): Problem {
  const source = text.split("\n", line).at(-1) ?? ""
  return {
    message: message.split("\n", 1)[0]!.replace("Invalid TOML document", "not valid TOML"),
    path,
    place: { line, column, length: 1, source },
    fix: pastingFix(source[column - 1] ?? ""),
  }
}

/** For what a chat, a word processor or an input method leaves behind. */
function pastingFix(typed: string): string | undefined {
  if (typed === "`") return "remove the ``` lines around the file, and put text in double quotes"
  const plain = /[“”]/.test(typed) ? '"' : typed.normalize("NFKC")
  return plain === typed ? undefined : `write an ordinary ${plain === " " ? "space" : quoted(plain)}`
}

function readFile(document: Table, mistakes: Array<TomlMistake>): JudgeFile | undefined {
  const top = readTable(TopTable, document, [], mistakes)
  const scope: Scope | undefined =
    top.questions &&
    new Map(Object.entries(top.questions).map(([name, table]) => [name, readQuestion(name, table, mistakes)]))
  const rules = (top.rules ?? []).flatMap((table, i) => readRule(table, ["rules", i], scope, mistakes) ?? [])
  const otherwise = top.otherwise && readOtherwise(top.otherwise, mistakes)
  if (!scope || !otherwise) return undefined
  const questions = new Map([...scope].flatMap(([name, question]) => (question ? [[name, question]] : [])))
  return { questions, rules, otherwise }
}

function readQuestion(name: string, table: unknown, mistakes: Array<TomlMistake>): Question | undefined {
  const at = ["questions", name]
  checkName(name, at, mistakes)
  if (!isTable(table)) {
    return void mistakes.push({ at, part: "key", message: "a question must be a table headed [questions.NAME]" })
  }
  switch (readType(table, at, mistakes)) {
    case "choice": {
      const { ask = "", options } = readTable(QuestionTables.choice, table, at, mistakes)
      for (const key of Object.keys(options ?? {})) checkName(key, [...at, "options", key], mistakes)
      return options && { type: "choice", ask, options: new Map(Object.entries(options)) }
    }
    case "score": {
      const { ask = "", levels } = readTable(QuestionTables.score, table, at, mistakes)
      return levels && { type: "score", ask, levels }
    }
    case "noul": {
      const { ask = "", true_if = "", false_if = "" } = readTable(QuestionTables.noul, table, at, mistakes)
      return { type: "noul", ask, trueIf: true_if, falseIf: false_if }
    }
    default:
      return undefined
  }
}

function readType(table: Table, at: KeyPath, mistakes: Array<TomlMistake>): Question["type"] | undefined {
  // Which other keys belong depends on the type, so for now only `type` and its misspellings are looked at.
  const candidates = Object.entries(table).filter(([key]) =>
    "type" in table ? key === "type" : nearest(key, ["type"]),
  )
  return readTable(TypeTable, Object.fromEntries(candidates), at, mistakes).type
}

function checkName(name: string, at: KeyPath, mistakes: Array<TomlMistake>): void {
  if (NAME.test(name)) return
  const respelt = name.normalize("NFKC").toLowerCase().replaceAll(/[- ]/g, "_")
  const rule = "use a-z, 0-9 and _, starting with a letter, and not `and`, `or`, `not` or `in`"
  const fix = NAME.test(respelt) ? `write ${quoted(respelt)}` : rule
  mistakes.push({ at, part: "key", message: `${quoted(name)} cannot be used as a name`, fix })
}

function readRule(
  table: unknown,
  at: KeyPath,
  scope: Scope | undefined,
  mistakes: Array<TomlMistake>,
): Rule | undefined {
  if (!isTable(table)) return void mistakes.push({ at, message: "a rule must be a table headed [[rules]]" })
  const { when, ...fields } = readTable(RuleTable, table, at, mistakes)
  const action = readAction(table, fields, at, mistakes)
  if (when === undefined || !scope) return undefined
  const condition = parseCondition(when, scope, (part, message, fix) => {
    mistakes.push({ at: [...at, "when"], part, message, fix })
  })
  return condition && { when, condition, ...action }
}

const readOtherwise = (table: Table, mistakes: Array<TomlMistake>): Action =>
  readAction(table, readTable(ActionTable, table, ["otherwise"], mistakes), ["otherwise"], mistakes)

function readAction(
  table: Table,
  { to = [], note }: typeof ActionTable.Type,
  at: KeyPath,
  mistakes: Array<TomlMistake>,
): Action {
  const fix = 'either `to = ["servant"]` or `do = "return"`'
  if ("to" in table && "do" in table) {
    mistakes.push({
      at: [...at, "do"],
      part: "key",
      message: "a rule cannot have both `to` and `do`",
      fix: `keep ${fix}`,
    })
  } else if (!Object.keys(table).some((key) => nearest(key, ["to", "do"]))) {
    mistakes.push({ at, part: "key", message: "this rule has neither `to` nor `do`", fix: `add ${fix}` })
  }
  to.forEach((id, i) => {
    const place = [...at, "to", i]
    if (!Schema.is(Id)(id)) mistakes.push({ at: place, message: `${quoted(id)} is not a servant's id` })
    else if (to.indexOf(id) < i) mistakes.push({ at: place, message: `\`to\` repeats ${quoted(id)}`, fix: "remove it" })
  })
  return { to, note: note || undefined }
}
