/** The way down to a value: names in tables, indexes in lists. */
export type Key = ReadonlyArray<string | number>

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`
const STEP = new RegExp(String.raw`\.?\[(\d+|${QUOTED})\]|(?:^|\.)(?:(${QUOTED})|([^.[\]"]+))`, "gy")

export function parseKey(text: string): Key {
  if (text === ".") return []
  const steps = [...text.matchAll(STEP)]
  if (steps.map(([step]) => step).join("") !== text) {
    throw new Error('The key is not well formed. Write it like a.b[0].c, or a["x.y"] for a name with a dot.')
  }
  return steps.map(([, bracketed, quoted, bare]) => bare ?? JSON.parse(bracketed ?? quoted ?? ""))
}

const showKey = (key: Key): string =>
  key.map((step, depth) => (typeof step === "number" ? `[${step}]` : depth ? `.${step}` : step)).join("") || "The file"

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date)

/** What is one step below `parent`, which is at `at`. Throws if that is the wrong kind of step. */
function below(parent: unknown, step: string | number, at: Key): unknown {
  if (Array.isArray(parent)) {
    if (typeof step === "number") return parent[step]
    throw new Error(`${showKey(at)} is a list. Give an index, such as [0].`)
  }
  if (!isTable(parent)) throw new Error(`${showKey(at)} is a single value, with nothing inside it.`)
  if (typeof step === "number") throw new Error(`${showKey(at)} is not a list.`)
  return Object.hasOwn(parent, step) ? parent[step] : undefined
}

export const valueAt = (data: unknown, key: Key): unknown =>
  key.reduce((parent: unknown, step, depth) => {
    const value = below(parent, step, key.slice(0, depth))
    if (value !== undefined) return value
    const there = Array.isArray(parent) ? `length ${parent.length}` : Object.keys(parent as object).join(", ")
    throw new Error(
      `There is no ${showKey(key.slice(0, depth + 1))}. What is there: ${there.slice(0, 500) || "nothing"}.`,
    )
  }, data)

/** A copy of `data` with `value` at `key`, or with nothing there if it is undefined. Missing parents are made. */
export function withValue(data: unknown, key: Key, value: unknown, depth = 0): unknown {
  const step = key[depth]
  if (step === undefined) return value
  const parent = data ?? (typeof step === "number" ? [] : {})
  const child = withValue(below(parent, step, key.slice(0, depth)), key, value, depth + 1)
  if (!Array.isArray(parent)) {
    return Object.fromEntries(Object.entries({ ...parent, [step]: child }).filter(([, kept]) => kept !== undefined))
  }
  if (Number(step) > parent.length)
    throw new Error(`To add to ${showKey(key.slice(0, depth))}, set [${parent.length}].`)
  return parent.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]))
}
