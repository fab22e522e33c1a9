import * as SchemaIssue from "effect/SchemaIssue"
import { didYouMean } from "../problems/nearest.ts"
import { quoted } from "../problems/problem.ts"
import { type JsonMistake, type JsonPath, formatPath } from "./mistake.ts"

const format = SchemaIssue.makeFormatterDefault()

/** Schema's account of a value that it refused, in words for the person who wrote the file. */
export function mistakesOf(issue: SchemaIssue.Issue, at: JsonPath = []): Array<JsonMistake> {
  if (issue._tag === "Pointer") {
    return mistakesOf(issue.issue, [...at, ...issue.path.map((key) => (typeof key === "symbol" ? String(key) : key))])
  }
  if (issue._tag === "Encoding") return mistakesOf(issue.issue, at)
  if (issue._tag === "Filter" && issue.issue._tag !== "InvalidValue") return mistakesOf(issue.issue, at)
  if (issue._tag === "Composite") return issue.issues.flatMap((each) => mistakesOf(each, at))
  if (issue._tag === "AnyOf" && issue.issues.length) {
    // Of the forms that a value may take, the one with the fewest mistakes is the one that was meant.
    return issue.issues.map((each) => mistakesOf(each, at)).reduce((a, b) => (b.length < a.length ? b : a))
  }
  return [{ at, ...explain(issue, at.length ? `\`${formatPath(at)}\`` : "the file") }]
}

function explain(issue: SchemaIssue.Issue, subject: string): Pick<JsonMistake, "message" | "fix"> {
  if (issue._tag === "MissingKey") return { message: `${subject} is missing`, fix: issue.annotations?.description }
  if (issue._tag === "UnexpectedKey") return { message: `${subject} is not a key that can be set here` }
  const { input } = issue
  if (issue._tag === "AnyOf" && typeof input === "string") {
    const words = issue.ast.types.flatMap((type) => (type._tag === "Literal" ? [String(type.literal)] : []))
    if (words.length === issue.ast.types.length) {
      return {
        message: `${subject} cannot be ${quoted(input)}`,
        fix: didYouMean(input, words) ?? `use ${words.join(", ")}`,
      }
    }
  }
  // The caret shows the value, which may be long or secret.
  const [, expected] = /^Expected (.*?)(?: \| null)?(?:, got .*)?$/s.exec(format(issue)) ?? []
  if (expected === undefined) return { message: `${subject} ${format(issue)}` }
  return { message: `${subject} must be ${inWords(expected)}`, fix: fixOf(expected, input) }
}

const KINDS: Readonly<Record<string, string>> = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
}

const inWords = (expected: string): string =>
  expected
    .split(" | ")
    .map((kind) => KINDS[kind] ?? kind)
    .join(" or ")

function fixOf(expected: string, input: unknown): string | undefined {
  if (expected === "string" && typeof input === "number") return "put it in double quotes"
  if (typeof input !== "string") return undefined
  if (expected === "array") return "put it in [ ]"
  return /^(number|boolean)$/.test(expected) && /^(-?[\d.]+|true|false)$/.test(input) ? "drop the quotes" : undefined
}
