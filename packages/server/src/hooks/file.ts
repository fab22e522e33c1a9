// hooks.json, and its mistakes.
import { decodeJson } from "@village/core/json/decode"
import { type JsonMistake, type JsonPath, locate } from "@village/core/json/mistake"
import { parseJson } from "@village/core/json/syntax"
import { didYouMean } from "@village/core/problems/nearest"
import { quoted } from "@village/core/problems/problem"
import { declaredFacts } from "@village/core/workspace/declared-facts"
import type { Workspace } from "@village/core/workspace/workspace"
import { withoutKeys } from "@village/core/world/keys"
import { HOOKS_PATH } from "@village/core/world/layout"
import { Hook, HooksFile } from "@village/core/world/triggers"
import { environmentNow } from "@village/workspace/environment"
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import { entriesOf, ignoredKeys, type TriggerFile, triggerMistakes } from "../triggers/file.ts"
import { hasPlaceholders, isWellFormed } from "./payload.ts"
import { SENDERS } from "./senders.ts"

const isTemplate = (value: unknown): boolean => typeof value === "string" && hasPlaceholders(value)

function* templateMistakes(hook: Hook, at: JsonPath, workspace: Workspace | undefined): Generator<JsonMistake> {
  const facts = Object.entries(hook.facts ?? {})
  const templates = [
    ...(["message", "conversation", "customer"] as const).map((key) => ({ path: [key], text: hook[key] })),
    ...facts.map(([name, text]) => ({ path: ["facts", name], text })),
  ]
  for (const { path, text } of templates) {
    if (typeof text !== "string" || isWellFormed(text)) continue
    const fix = "write a path between double braces, such as {{issue.title}} or {{commits.0.id}}"
    yield { at: [...at, ...path], message: "a `{{` here begins no placeholder", fix }
  }

  // Read as it stands, such a name would make one customer or conversation of everybody who writes.
  for (const key of ["conversation", "customer"] as const) {
    const text = hook[key] ?? ""
    if (hasPlaceholders(text) || !text.includes("{") || !isWellFormed(text)) continue
    const message = `this \`${key}\` has no placeholder, so it would be the same for every delivery`
    yield { at: [...at, key], message, fix: "write a path between double braces, such as {{sender.id}}" }
  }

  const declared = workspace && declaredFacts(workspace)
  for (const [name, value] of facts) {
    if (!declared || declared.has(name) || !isTemplate(value)) continue
    const fix = didYouMean(name, declared.keys()) ?? "declare it in a judge.toml"
    yield { at: [...at, "facts", name], message: `no judge declares the fact ${quoted(name)}`, fix }
  }
}

function* mistakesIn(file: typeof HooksFile.Type, workspace: Workspace | undefined): Generator<JsonMistake> {
  const hooks = entriesOf(file, "hooks")
  // What a template gives a fact is known only when a delivery comes.
  const fixed = hooks.map(
    ([hook, at]) => [{ ...hook, facts: Record.filter(hook.facts ?? {}, (value) => !isTemplate(value)) }, at] as const,
  )
  yield* triggerMistakes("hook", fixed, workspace)
  for (const [hook, at] of hooks) yield* templateMistakes(hook, at, workspace)
}

export const hooksFile: TriggerFile<Hook> = {
  path: HOOKS_PATH,
  parse: (text, { workspace } = {}) =>
    withoutKeys(HOOKS_PATH, text).pipe(
      Result.flatMap(() => decodeJson(HOOKS_PATH, text, HooksFile, { check: (file) => mistakesIn(file, workspace) })),
      Result.map((file) => entriesOf(file, "hooks").map(([hook]) => hook)),
    ),
  warnings(text, { dir }) {
    const env = environmentNow(dir)
    const file = Result.getOrThrow(parseJson(HOOKS_PATH, text)) as typeof HooksFile.Encoded
    const mistakes = entriesOf(file, "hooks").flatMap(([hook, at]) => {
      const key = SENDERS[hook.verify].keyIn(env, hook.secretEnv)
      const isUseless = Result.isFailure(key) && hook.enabled !== false
      const unusable = isUseless ? [{ ...key.failure, at: [...at, "secretEnv"] }] : []
      return [...ignoredKeys(hook, Hook, at), ...unusable]
    })
    return locate(HOOKS_PATH, text, mistakes)
  },
}
