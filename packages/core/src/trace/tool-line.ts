// How a tool call is told to a person, on a terminal or in the console.
import * as Predicate from "effect/Predicate"
import type { ToolCall } from "../chat/chat-model.ts"
import type { ToolResult } from "../chat/tool-result.ts"
import { shellWords, visible } from "../requests/approval-lines.ts"

export interface ToolLine {
  /** The tool, and the path or command that it was given, on one line: `edit src/add.js`. */
  readonly sentence: string
  /** What went wrong, in a line, or a command's exit code if that is not 0. */
  readonly trouble?: string
  /** The hunks of an edit that was made. */
  readonly diff?: ReadonlyArray<string>
}

const MOST_CHARS = 200
const EDITORS = new Set(["edit", "sd", "yq"])
/** The arguments that say what a call is about, in the order in which they are told. Any tool may have them. */
const TOLD = [
  "op",
  "method",
  "url",
  "pattern",
  "query",
  "name",
  "path",
  "file_path",
  "filePath",
  "old_path",
  "new_path",
  "key",
  "to",
]

function oneLine(text: string): string {
  const line = visible(text.slice(0, MOST_CHARS).toWellFormed())
  return text.length > MOST_CHARS ? `${line}…` : line
}

function argumentsOf(json: string): Record<string, unknown> {
  try {
    const args: unknown = JSON.parse(json)
    return Predicate.isObject(args) ? args : {}
  } catch {
    return {}
  }
}

function subjectOf(name: string, args: Record<string, unknown>): string {
  const { command } = args
  const words = (values: ReadonlyArray<unknown>) => shellWords(values.flat().filter(Predicate.isString))
  if (typeof command === "string") return name === "run" ? words([command, args.args]) : command.trim()
  return words(TOLD.map((key) => (key === "pattern" && EDITORS.has(name) ? undefined : args[key])))
}

export function toolLine(
  { name, arguments: json }: Pick<ToolCall, "name" | "arguments">,
  result: ToolResult | undefined,
): ToolLine {
  const args = argumentsOf(json)
  const sentence = oneLine(`${name} ${subjectOf(name, args)}`.trim())
  if (!result) return { sentence }
  if (!result.ok) return { sentence, trouble: oneLine(result.text.trim().split("\n", 1)[0] ?? "") }
  if (result.exitCode) return { sentence, trouble: `exit code ${result.exitCode}` }
  if (!EDITORS.has(name) || args.op === "get") return { sentence }
  if (name !== "edit" && !args.apply) return { sentence: `${sentence} (preview)` }
  const lines = result.text.split("\n")
  const firstHunk = lines.findIndex((line) => line.startsWith("@@ "))
  return firstHunk === -1 ? { sentence } : { sentence, diff: lines.slice(firstHunk) }
}
