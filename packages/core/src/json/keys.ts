// What a schema alone cannot say about an object's keys: `null` means unset, and a misspelt key is a mistake.
import * as Predicate from "effect/Predicate"
import type * as SchemaAST from "effect/SchemaAST"
import { nearest } from "../problems/nearest.ts"
import type { JsonMistake, JsonPath } from "./mistake.ts"

/** The shapes that a value may take in the file, before any decoding. */
function formsOf(ast: SchemaAST.AST): ReadonlyArray<SchemaAST.AST> {
  const encoded = ast.encoding?.at(-1)?.to
  if (encoded) return formsOf(encoded)
  if (ast._tag === "Suspend") return formsOf(ast.thunk())
  return ast._tag === "Union" ? ast.types.flatMap(formsOf) : [ast]
}

const takesNull = (form: SchemaAST.AST): boolean => form._tag === "Null"

/** Walks a parsed value beside its schema. Deletes the keys that are `null`, and gives those that are near misses. */
export function tidyKeys(root: unknown, schema: SchemaAST.AST): Array<JsonMistake> {
  const mistakes: Array<JsonMistake> = []
  // The desktop app repeats the same foreign keys in every servant.
  const meanings = new Map<SchemaAST.AST | undefined, Map<string, string | undefined>>()

  function walk(value: unknown, forms: ReadonlyArray<SchemaAST.AST>, at: JsonPath): void {
    if (Array.isArray(value)) {
      const items = forms.flatMap((form) => (form._tag === "Arrays" ? [...form.elements, ...form.rest] : []))
      const itemForms = items.flatMap(formsOf)
      if (itemForms.length) value.forEach((item, index) => walk(item, itemForms, [...at, index]))
    } else if (Predicate.isObject(value)) {
      walkObject(
        value,
        forms.filter((form) => form._tag === "Objects"),
        at,
      )
    }
  }

  function walkObject(object: Record<string, unknown>, forms: ReadonlyArray<SchemaAST.Objects>, at: JsonPath): void {
    if (!forms.length) return
    const known = forms.flatMap((form) => form.propertySignatures)
    const anyKey = forms.flatMap((form) => form.indexSignatures)
    const meant = meanings.get(forms[0]) ?? new Map<string, string | undefined>()
    meanings.set(forms[0], meant)

    for (const [key, value] of Object.entries(object)) {
      const named = known.filter(({ name }) => name === key)
      const valueForms = (named.length ? named : anyKey).flatMap(({ type }) => formsOf(type))
      if (value === null && !valueForms.some(takesNull)) delete object[key]
      else if (valueForms.length) walk(value, valueForms, [...at, key])
      else {
        if (!meant.has(key))
          meant.set(
            key,
            nearest(
              key,
              known.map(({ name }) => String(name)),
            ),
          )
        const right = meant.get(key)
        const message = `there is no key \`${key}\``
        if (right) mistakes.push({ at: [...at, key], onKey: true, message, fix: `did you mean \`${right}\`?` })
      }
    }
  }

  walk(root, formsOf(schema), [])
  return mistakes
}
