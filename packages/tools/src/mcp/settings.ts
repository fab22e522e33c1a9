// mcp.json, at the top of the workspace for every servant, or in agents/<id>/ for one.
import { decodeJson } from "@village/core/json/decode"
import type { JsonMistake } from "@village/core/json/mistake"
import { parseJson } from "@village/core/json/syntax"
import { didYouMean } from "@village/core/problems/nearest"
import { Invalid } from "@village/core/problems/problem"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { ADDRESS_KEYS, type EntrySettings, isEnabled, mistakesIn, ServerEntry, settingsOf } from "./entry.ts"

export interface ServerSettings extends EntrySettings {
  readonly name: string
  /** The mcp.json that names it, from the workspace. */
  readonly file: string
  /** The defaults of VS Code's `inputs`, by id. */
  readonly inputs: Readonly<Record<string, string>>
}

/** The keys that lead to one server's entry. The last is its name. */
type EntryPath = ReadonlyArray<string>

/** Where clients keep their servers: most of them, VS Code in its two files, Zed, and Codex. */
const SECTIONS = [["mcpServers"], ["servers"], ["mcp", "servers"], ["context_servers"], ["mcp_servers"]]

const valueAt = (root: unknown, keys: ReadonlyArray<string>): unknown =>
  keys.reduce((value, key) => (Predicate.isObject(value) ? value[key] : undefined), root)

const hasAddress = (value: unknown): boolean => ADDRESS_KEYS.some((key) => typeof valueAt(value, [key]) === "string")

/** As in `"//": "ours"` and `"_comment": "ours"`. */
const isComment = (name: string, value: unknown): boolean => /^(\W|_|comment)/.test(name) && !Predicate.isObject(value)

/** Beside the servers of a bare map there may be other settings, such as `inputs`. */
function entriesUnder(root: unknown, section: ReadonlyArray<string>): Array<EntryPath> {
  const entries = valueAt(root, section)
  const isEntry = (value: unknown, name: string) =>
    section.length === 0 ? Predicate.isObject(value) : value !== null && !isComment(name, value)
  return Predicate.isObject(entries)
    ? Object.keys(Record.filter(entries, isEntry)).map((name) => [...section, name])
    : []
}

function sectionsOf(root: unknown): ReadonlyArray<ReadonlyArray<string>> {
  const isSection = (keys: ReadonlyArray<string>) =>
    Predicate.isNotNullish(valueAt(root, keys)) && !hasAddress(valueAt(root, keys))
  const named = SECTIONS.filter(isSection)
  if (named.length > 0) return named
  // OpenCode keeps them under `mcp`. Otherwise the file is a bare map of servers.
  return [isSection(["mcp"]) ? ["mcp"] : []]
}

/** The schema of a file that has these sections, with an entry at each of these paths. The rest is another client's. */
function schemaFor(
  paths: ReadonlyArray<EntryPath>,
  sections: ReadonlyArray<ReadonlyArray<string>> = [],
): Schema.Codec<unknown, unknown> {
  if (paths[0]?.length === 0) return ServerEntry
  const byKey = Map.groupBy(paths, ([key = ""]) => key)
  // Named even when empty, or one section would be taken for a misspelling of another.
  const sectionKeys = sections.flatMap((keys) => keys.slice(0, 1))
  return Schema.Struct({
    ...Record.fromIterableWith(sectionKeys, (key) => [key, Schema.Unknown]),
    ...Record.fromIterableWith(byKey, ([key, below]) => [key, schemaFor(below.map((keys) => keys.slice(1)))]),
  })
}

function inputsOf(root: unknown): ServerSettings["inputs"] {
  const hasDefault = Schema.is(Schema.Struct({ id: Schema.String, default: Schema.String }))
  const inputs = [valueAt(root, ["inputs"]), valueAt(root, ["mcp", "inputs"])].flat().filter(hasDefault)
  return Record.fromIterableWith(inputs, (input) => [input.id, input.default])
}

/** The servers of one mcp.json that are not disabled. */
export function parseServers(file: string, text: string): Result.Result<ReadonlyArray<ServerSettings>, Invalid> {
  if (text.trim() === "") return Result.succeed([])
  // Decoding reports a mistake in syntax.
  const root = Result.getOrUndefined(parseJson(file, text))
  const sections = sectionsOf(root)
  const paths = sections.flatMap((section) => entriesUnder(root, section))
  const enabledIn = (decoded: unknown) =>
    paths
      .map((at) => ({ at, name: at.at(-1) ?? "", entry: valueAt(decoded, at) as ServerEntry }))
      // One of the wrong type has been reported, and left out.
      .filter(({ entry }) => entry && isEnabled(entry))

  function* check(decoded: unknown): Generator<JsonMistake> {
    for (const at of sections) {
      const section = valueAt(root, at)
      if (Predicate.isObject(section) && !hasAddress(section)) continue
      yield { at, message: "servers are listed by name", fix: 'write { "a-name": { "command": … } }' }
    }
    for (const { at, name, entry } of enabledIn(decoded)) {
      const misspelt = at.length === 1 ? didYouMean(name, ["mcpServers", "servers"]) : undefined
      for (const mistake of mistakesIn(name, entry)) yield { fix: misspelt, ...mistake, at: [...at, ...mistake.at] }
    }
  }

  const inputs = inputsOf(root)
  return Result.mapBoth(decodeJson(file, text, schemaFor(paths, sections), { check }), {
    onSuccess: (decoded) => enabledIn(decoded).map(({ name, entry }) => ({ ...settingsOf(entry), name, file, inputs })),
    onFailure: withoutSource,
  })
}

/** The line of a mistake may hold a key, so only its number is given. */
const withoutSource = ({ problems }: Invalid): Invalid =>
  new Invalid({
    problems: problems.map(({ place, path, ...problem }) => ({
      ...problem,
      path: place ? `${path}:${place.line}:${place.column}` : path,
    })),
  })
