// Finding the secrets in what is about to be sent to the decision model.
import { lintSource } from "@secretlint/core"
import { secretLintProfiler } from "@secretlint/profiler"
import { rules } from "@secretlint/secretlint-rule-preset-recommend"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type * as Schema from "effect/Schema"

// It would keep a record of every scan for as long as the process lives.
secretLintProfiler.setEnabled(false)

/** Shorter keys are the placeholders that local servers take (`none`, `ollama`), and also ordinary words. */
const SHORTEST_KEY = 7

const config = {
  rules: rules
    // This rule obeys `secretlint-disable` comments, with which a text could exempt itself.
    .filter((rule) => !rule.meta.id.endsWith("filter-comments"))
    .map((rule) => ({
      id: rule.meta.id,
      rule,
      options: { enableIDScanRule: true },
      allowMessageIds: ["AWSAccountID"],
    })),
}

const textsOf = (value: unknown): ReadonlyArray<string> =>
  Predicate.isObjectOrArray(value) ? Object.entries(value).flat().flatMap(textsOf) : [String(value)]

/** The secrets in any text within `value`, longest first: those that the scanner knows, and the keys that we hold. */
export const findSecrets = Effect.fnUntraced(function* (
  value: unknown,
  held: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>> {
  const content = textsOf(value).join("\n")
  const source = { content, filePath: "state", contentType: "text" } as const
  const { messages } = yield* Effect.promise(() => lintSource({ source, options: { config, noPhysicFilePath: true } }))
  // A range always has the secret's length, but some rules start it at the name before the secret.
  const found = messages.map(
    ({ range: [start, end], data = {} }) =>
      Object.values(data).find((text): text is string => Predicate.isString(text) && text.length === end - start) ??
      content.slice(start, end),
  )
  const ours = held.filter((key) => key.length >= SHORTEST_KEY && content.includes(key))
  return [...new Set([...found, ...ours])].filter(Boolean).toSorted((a, b) => b.length - a.length)
})

export function removeSecrets(value: Schema.Json, secrets: ReadonlyArray<string>): Schema.Json {
  const clean = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text)
  if (Predicate.isString(value)) return clean(value)
  if (Array.isArray(value)) return value.map((item) => removeSecrets(item, secrets))
  if (!Predicate.isObject(value)) return value
  return Record.mapEntries(value as Schema.JsonObject, (item, key) => [clean(key), removeSecrets(item, secrets)])
}
