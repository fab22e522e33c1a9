// agents/<id>/run.json: which commands a servant may run without asking, and which never.
import path from "node:path"
import { decodeJson } from "@village/core/json/decode"
import type { Invalid, Problem } from "@village/core/problems/problem"
import type { Workspace } from "@village/core/workspace/workspace"
import { Seconds, Strings, withDefault } from "@village/core/world/fields"
import { runRulesPath } from "@village/core/world/layout"
import { readOptionalText } from "@village/workspace/text-file"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

export const RunRules = Schema.Struct({
  allow: withDefault(Strings, []),
  deny: withDefault(Strings, []),
  timeoutSecs: withDefault(Seconds, 60),
})
export type RunRules = typeof RunRules.Type

/** Read at each call, so that what a person takes back holds for the requests that are running. */
export function readRunRules(workspaceDir: string, servant: string): Effect.Effect<RunRules, Invalid> {
  const name = runRulesPath(servant)
  return Effect.flatMap(readOptionalText(path.join(workspaceDir, name), name), (text = "{}") =>
    Effect.fromResult(decodeJson(name, text, RunRules)),
  )
}

/** As they were when the workspace was read, to tell a model of them. A mistake in the file is reported at each call. */
export function knownRunRules({ files }: Pick<Workspace, "files">, servant: string): RunRules {
  const name = runRulesPath(servant)
  return Result.getOrElse(decodeJson(name, files[name] ?? "{}", RunRules), () => Schema.decodeSync(RunRules)({}))
}

/** A pattern's arguments, which quotes can hold together, and whether a final `*` stands for any more. */
export function parsePattern(pattern: string): { readonly words: ReadonlyArray<string>; readonly open: boolean } {
  const written = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  const open = written.at(-1) === "*"
  const words = written.slice(0, open ? -1 : undefined).map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, "$1$2"))
  return { words, open }
}

function matches(pattern: string, argv: ReadonlyArray<string>, nameOf = (program: string) => program): boolean {
  const { words, open } = parsePattern(pattern)
  if (open ? argv.length < words.length : argv.length !== words.length) return false
  return words.every((word, index) => (index === 0 ? nameOf(word) === nameOf(argv[0] ?? "") : word === argv[index]))
}

/** What is denied stays denied by any path to the program. What is allowed is allowed only as it is written. */
export function ruleFor({ allow, deny }: RunRules, argv: ReadonlyArray<string>): "allow" | "deny" | "ask" {
  if (deny.some((pattern) => matches(pattern, argv, (program) => path.basename(program).toLowerCase()))) return "deny"
  return allow.some((pattern) => matches(pattern, argv)) ? "allow" : "ask"
}

export const denyBesideBash = (servant: string): Problem => ({
  path: runRulesPath(servant),
  message: `\`${servant}\` has \`bash\`, and a shell cannot honour a \`deny\` list`,
  fix: 'take "bash" out of its `enabledTools`, or remove `deny`',
})
