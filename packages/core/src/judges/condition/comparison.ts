// Checks a comparison's types and ranges, so that nothing wrong is left to be false at run time.
import type { Question } from "../../decision/question.ts"
import { didYouMean } from "../../problems/nearest.ts"
import { quoted } from "../../problems/problem.ts"
import type { Comparison, Field, Literal } from "./condition.ts"
import type { ReportMistake, Token } from "./tokens.ts"

/** The file's questions in order. One that has mistakes of its own is undefined, and is not held against a rule. */
export type Scope = ReadonlyMap<string, Question | undefined>

export interface ParsedComparison {
  readonly subject: Token
  readonly operator: Token & { readonly text: Comparison["operator"] }
  readonly literals: ReadonlyArray<Token>
  readonly end: number
}

const SUFFIXES: Record<Question["type"], ReadonlyArray<Field>> = {
  choice: ["p", "margin"],
  score: ["p", "margin", "mean"],
  noul: [],
}

const NUMBER = /^[0-9]+(\.[0-9]+)?$/

/** Undefined when the comparison, or the question that it reads, has a mistake. */
export function checkComparison(
  written: ParsedComparison,
  scope: Scope,
  report: ReportMistake,
): Comparison | undefined {
  const { subject, operator } = written
  const name = subject.text.split(".", 1)[0]!
  const nameEnd = subject.start + name.length
  if (!scope.has(name)) {
    const fix = didYouMean(name, scope.keys()) ?? oneOf("the questions are", [...scope.keys()])
    return report({ start: subject.start, end: nameEnd }, `there is no question ${quoted(name)}`, fix)
  }
  const question = scope.get(name)
  if (!question) return undefined

  const suffix = subject.text.slice(name.length)
  const suffixes = SUFFIXES[question.type]
  const field = suffix === "" ? "value" : suffixes.find((known) => `.${known}` === suffix)
  if (!field) {
    const usable = [name, ...suffixes.map((known) => `${name}.${known}`)]
    const message = `${quoted(suffix)} cannot be used on ${quoted(name)}, which is a ${question.type}`
    return report({ start: nameEnd, end: subject.end }, message, oneOf("use", usable, "or"))
  }

  if (operator.text === "in" && (field !== "value" || question.type === "noul")) {
    const message = `\`in\` takes a bare choice or score, which ${quoted(subject.text)} is not`
    return report(operator, message, "use `>=` or `<=`")
  }
  if (question.type === "choice" && field === "value" && /[<>]/.test(operator.text)) {
    const fix = `use \`==\`, \`!=\` or \`in\`, or compare ${quoted(`${name}.p`)}`
    return report(operator, `the options of ${quoted(name)} have no order`, fix)
  }

  const literals = written.literals.map((token) => checkLiteral(token, name, question, field, report))
  if (!literals.every((literal) => literal !== undefined)) return undefined
  return {
    kind: "compare",
    question: [...scope.keys()].indexOf(name),
    field,
    operator: operator.text,
    literals,
    span: { start: subject.start, end: written.end },
  }
}

function checkLiteral(
  token: Token,
  name: string,
  question: Question,
  field: Field,
  report: ReportMistake,
): Literal | undefined {
  const { text } = token
  if (question.type === "choice" && field === "value") {
    if (question.options.has(text)) return text
    const keys = [...question.options.keys()]
    const fix = didYouMean(text, keys) ?? oneOf("its options are", keys)
    return report(token, `${quoted(name)} has no option ${quoted(text)}`, fix)
  }
  const number = NUMBER.test(text) ? Number(text) : Number.NaN
  const subject = quoted(field === "value" ? name : `${name}.${field}`)
  const respelt = /^\.\d+$/.test(text) ? `write ${quoted(`0${text}`)}` : undefined
  if (question.type === "score" && (field === "value" || field === "mean")) {
    const top = question.levels.length
    const inRange = number >= 1 && number <= top
    if (inRange && (field === "mean" || Number.isInteger(number))) return number
    const fix = inRange ? `for a fraction, compare ${quoted(`${name}.mean`)}` : `use a number from 1 to ${top}`
    return report(
      token,
      `${subject} is ${field === "mean" ? "" : "a whole level "}from 1 to ${top}, never ${quoted(text)}`,
      fix,
    )
  }
  if (number <= 1) return number
  const fix =
    number >= 2 && number <= 100
      ? `for ${number}%, write \`${Number(`${text}e-2`)}\``
      : "compare it with a number, as in `>= 0.5`"
  return report(token, `${subject} is a probability from 0 to 1, never ${quoted(text)}`, respelt ?? fix)
}

function oneOf(lead: string, names: ReadonlyArray<string>, last = "and"): string | undefined {
  if (names.length === 0 || names.length > 12) return undefined
  const shown = names.map(quoted)
  return `${lead} ${[shown.slice(0, -1).join(", "), shown.at(-1)].filter(Boolean).join(` ${last} `)}`
}
