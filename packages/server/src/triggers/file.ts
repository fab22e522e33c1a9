// What schedules.json and hooks.json have in common: how they are read, checked and reloaded.
import path from "node:path"
import type { Facts } from "@village/core/facts/fact"
import { readFacts } from "@village/core/facts/read"
import type { JsonMistake, JsonPath } from "@village/core/json/mistake"
import { formatProblem, type Invalid, type Problem, quoted } from "@village/core/problems/problem"
import { factsTakenBy } from "@village/core/workspace/declared-facts"
import { memberIds, type Workspace } from "@village/core/workspace/workspace"
import { referenceTo } from "@village/core/world/references"
import type { Trigger } from "@village/core/world/triggers"
import type { Village } from "@village/runtime/requests/village"
import type { Inspection } from "@village/tools/commands/inspect"
import { readTextSync } from "@village/workspace/text-file"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

export type TriggerKind = "schedule" | "hook"

export interface ParseOptions {
  /** With it, a `to` that it lacks or a fact that it refuses is a mistake too. */
  readonly workspace?: Workspace
  /** The village's own. */
  readonly timeZone?: string | undefined
}

export interface TriggerFile<Entry> {
  /** From the workspace. */
  readonly path: string
  readonly parse: (text: string, options?: ParseOptions) => Result.Result<ReadonlyArray<Entry>, Invalid>
  /** What a text that parses says in vain. */
  readonly warnings: (text: string, workspace: Workspace) => ReadonlyArray<Problem>
}

/** The list is the whole file, or stands under `key`. Each entry comes with its path. */
export function entriesOf<Key extends string, A>(
  file: ReadonlyArray<A> | Readonly<Record<Key, ReadonlyArray<A>>>,
  key: Key,
): Array<[A, JsonPath]> {
  const isList = (value: unknown): value is ReadonlyArray<A> => Array.isArray(value)
  return isList(file)
    ? file.map((entry, index) => [entry, [index]])
    : file[key].map((entry, index) => [entry, [key, index]])
}

const factMistakes = (workspace: Workspace, to: string, facts: Facts, at: JsonPath): Array<JsonMistake> =>
  Object.entries(facts).flatMap(([name, value]) =>
    Result.match(readFacts(factsTakenBy(workspace, to), { [name]: value }), {
      onSuccess: () => [],
      onFailure: (problems) => problems.map(({ message, fix }) => ({ at: [...at, name], message, fix })),
    }),
  )

export function* triggerMistakes(
  kind: TriggerKind,
  entries: ReadonlyArray<readonly [Trigger, JsonPath]>,
  workspace: Workspace | undefined,
): Generator<JsonMistake> {
  const member = workspace && referenceTo("servant or judge", "world.json", memberIds(workspace))
  const taken = new Set<string>()
  for (const [{ id, to, facts = {} }, at] of entries) {
    if (taken.has(id))
      yield { at: [...at, "id"], message: `the id \`${id}\` is taken by another ${kind}`, fix: "choose another" }
    taken.add(id)
    if (member) yield* member(to, [...at, "to"])
    if (workspace) yield* factMistakes(workspace, to ?? workspace.reception, facts, [...at, "facts"])
  }
}

/** Unknown keys matter here: a misspelt one may have been meant to move or stop a run that nobody watches. */
export const ignoredKeys = (value: object, { fields }: { readonly fields: object }, at: JsonPath): Array<JsonMistake> =>
  Object.keys(value)
    .filter((key) => !Object.hasOwn(fields, key))
    .map((key) => ({
      at: [...at, key],
      onKey: true,
      message: `${quoted(key)} is ignored`,
      fix: `the keys here are ${Object.keys(fields).join(", ")}`,
    }))

/** A file that is missing has no entries. */
export const readTriggersText = (dir: string, file: TriggerFile<unknown>): Result.Result<string, Invalid> =>
  Result.map(readTextSync(path.join(dir, file.path), file.path), (text) => text ?? "[]")

/** What `check` says of the file. */
export const inspectTriggers = (workspace: Workspace, file: TriggerFile<unknown>): Inspection =>
  readTriggersText(workspace.dir, file).pipe(
    Result.flatMap((text) => Result.map(file.parse(text, { workspace }), () => file.warnings(text, workspace))),
    Result.match({
      onSuccess: (warnings) => ({ problems: [], warnings }),
      onFailure: ({ problems }) => ({ problems, warnings: [] }),
    }),
  )

/**
 * Gives an effect that reads the entries as the file has them then. After a broken edit, the last good ones stay. Fails
 * if the file is broken from the start, when there is no good version to keep.
 */
export const followTriggers = Effect.fnUntraced(function* <Entry>(
  village: Village["Service"],
  file: TriggerFile<Entry>,
  warn: (message: string) => void,
): Effect.fn.Return<Effect.Effect<ReadonlyArray<Entry>>, Invalid> {
  const { dir, world } = village.source.first
  let seen: string | undefined
  let entries = yield* Effect.fromResult(
    Result.flatMap(readTriggersText(dir, file), (text) => file.parse(text, { timeZone: world.timeZone })),
  )

  return Effect.map(village.source.current, (workspace) => {
    const text = readTriggersText(dir, file)
    const { timeZone } = workspace.world
    const version = `${timeZone} ${Result.getOrElse(text, ({ message }) => message)}`
    if (version === seen) return entries
    seen = version
    const parsed = Result.flatMap(text, (read) => file.parse(read, { timeZone }))
    if (Result.isFailure(parsed)) {
      village.announce({ event: "reload refused", file: file.path, problems: parsed.failure.problems.length })
      warn(`${file.path} is broken, so its last good version stays in use\n${parsed.failure.message}`)
      return entries
    }
    const { problems, warnings } = inspectTriggers(workspace, file)
    for (const doubt of [...problems, ...warnings]) warn(formatProblem(doubt))
    return (entries = parsed.success)
  })
})
