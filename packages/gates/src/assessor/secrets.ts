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

/** The scanner's rules want a provider's exact format. These forms are taken for secrets whoever issued them. */
const FORMS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\w+/=\\:,.-]+?(?:-----END [A-Z ]+-----|(?![\s\w+/=\\:,.-]))/g,
  /\bsk-(?=[\w-]{0,64}\d)[\w-]{20,}/g,
  /\b(?:AKIA[A-Z\d]{16}\b|AIza[\w-]{35})/g,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+/g,
  /(?<=\b(?:Bearer|Authorization: Basic) )(?=[\w+/.~-]{0,64}\d)[\w+/.~-]{16,}=*/gi,
  // A value with both letters and digits, which is not a call, set to a name such as DB_PASSWORD.
  /(?<=(?:password|passwd|secret|token|(?:api|access|secret)[_-]?key)["']? ?[:=] ?["']?)(?=[\w!#%*+/=@^~-]{0,64}\d)(?=[\d!#%*+/=@^~_-]{0,64}[a-z])[\w!#%*+/=@^~-]{8,}(?![\w(])/gi,
]

/** Each value goes with its key, which may be all that marks it as a secret. */
const textsOf = (value: unknown, key = ""): ReadonlyArray<string> =>
  Predicate.isObjectOrArray(value)
    ? [key, ...Object.entries(value).flatMap(([name, item]) => textsOf(item, name))]
    : [`${key}: ${String(value)}`]

/** A rule skips a token that touches a letter, as one does in Japanese, or after a `\n` in a tool call's JSON. */
const spaced = (text: string): string => text.replaceAll(/\\[nrt"]|\P{ASCII}+/gu, " ")

async function scan(texts: ReadonlyArray<string>): Promise<ReadonlyArray<string>> {
  const content = texts.join("\n")
  const source = { content, filePath: "state", contentType: "text" } as const
  const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } })
  // A range always has the secret's length, but some rules start it at the name before the secret.
  const known = messages.map(
    ({ range: [start, end], data = {} }) =>
      Object.values(data).find((text): text is string => Predicate.isString(text) && text.length === end - start) ??
      content.slice(start, end),
  )
  return [...known, ...texts.flatMap((text) => FORMS.flatMap((form) => text.match(form) ?? []))]
}

/** The secrets in any text within `value`, longest first: those of a known form, and the keys that we hold. */
export const findSecrets = Effect.fnUntraced(function* (
  value: unknown,
  held: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>> {
  const texts = textsOf(value)
  const found = yield* Effect.promise(() => scan([...new Set([...texts, ...texts.map(spaced)])]))
  const ours = held.filter((key) => key.length >= SHORTEST_KEY && texts.some((text) => text.includes(key)))
  return [...new Set([...found, ...ours])].filter(Boolean).toSorted((a, b) => b.length - a.length)
})

export const withoutSecrets = (text: string, secrets: ReadonlyArray<string>): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text)

export function removeSecrets(value: Schema.Json, secrets: ReadonlyArray<string>): Schema.Json {
  const clean = (text: string): string => withoutSecrets(text, secrets)
  if (Predicate.isString(value)) return clean(value)
  if (Array.isArray(value)) return value.map((item) => removeSecrets(item, secrets))
  if (!Predicate.isObject(value)) return value
  return Record.mapEntries(value as Schema.JsonObject, (item, key) => [clean(key), removeSecrets(item, secrets)])
}
