import { randomUUID } from "node:crypto"
import { extname } from "node:path"
import { isDeepStrictEqual } from "node:util"
import type { DataDocument, Format } from "./format.ts"
import { parseKey, valueAt, withValue } from "./key.ts"

export interface DataQuery {
  readonly path: string
  readonly text: string
  readonly key: string
}

export interface DataEdit extends DataQuery {
  /** Undefined removes the key. */
  readonly value: unknown
}

export async function getData({ path, text, key }: DataQuery): Promise<string> {
  const parse = await formatOf(path)
  return show(valueAt(parse(text, path).data, parseKey(key)), path)
}

export async function editData({ path, text, key: spelt, value }: DataEdit): Promise<string> {
  const parse = await formatOf(path)
  const key = parseKey(spelt)
  if (key.length === 0) throw new Error("Give the `key` to change.")
  const document = parse(text, path)
  const before = asWritten(document)
  if (value === undefined) valueAt(before, key)
  const wanted = withValue(before, key, value)
  if (isSame(wanted, before)) return text

  // Text is spliced to keep its layout, so it is read back: an edit that came out as anything else is never written.
  const after = document.edit(key, value, wanted)
  try {
    if (isSame(asWritten(parse(after, path)), wanted)) return after
  } catch {}
  throw new Error(`${spelt} cannot be changed without disturbing the rest of ${path}. Edit it with sd instead.`)
}

async function formatOf(path: string): Promise<Format> {
  switch (extname(path).toLowerCase()) {
    case ".json":
    case ".jsonc":
      return (await import("./json.ts")).json
    case ".toml":
      return (await import("./toml.ts")).toml
    case ".yaml":
    case ".yml":
      return (await import("./yaml.ts")).yaml
    default:
      throw new Error(`yq works on .json, .jsonc, .toml, .yaml and .yml files. Use sd for ${path}.`)
  }
}

const asWritten = (document: DataDocument): unknown => document.written ?? document.data

const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown }

/** Stands in front of a number that JSON cannot write, and would turn into null. No file can know it. */
const NOT_FINITE = randomUUID()
const SPELLINGS: Record<string, string> = { Infinity: "inf", "-Infinity": "-inf", NaN: "nan" }

/** Integers past 2^53 keep all their digits. */
function exactly(_: string, value: unknown): unknown {
  if (typeof value === "bigint") return rawJSON(`${value}`)
  return typeof value === "number" && !Number.isFinite(value) ? NOT_FINITE + SPELLINGS[value] : value
}

const toJson = (data: unknown): string => JSON.stringify(data, exactly, 2)

/** JSON, but for infinity and NaN, which are spelt as in the file: `inf` in TOML and `.inf` in YAML. */
function show(data: unknown, path: string): string {
  const dot = /\.ya?ml$/i.test(path) ? "." : ""
  return toJson(data).replace(new RegExp(`"${NOT_FINITE}(-?)(inf|nan)"`, "g"), `$1${dot}$2`)
}

const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(JSON.parse(toJson(a)), JSON.parse(toJson(b)))
