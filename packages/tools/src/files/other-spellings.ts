// Models are trained on other agents' tools, and slip into their names for arguments. Those that mean the same are taken.
import * as Predicate from "effect/Predicate"

type Args = Readonly<Record<string, unknown>>

const OTHER_NAMES = {
  path: ["file_path", "filePath"],
  old: ["old_string", "oldString", "old_str", "old_text", "oldText"],
  new: ["new_string", "newString", "new_str", "new_text", "newText"],
  all: ["replace_all", "replaceAll"],
  glob: ["include"],
  context: ["-C"],
  ignoreCase: ["-i", "ignore_case"],
}

/** An argument that is given under two names keeps the odd one, and so is refused. */
export function withUsualNames(args: Args): Args {
  const usual = (name: string) =>
    Object.entries(OTHER_NAMES).find(([ours, others]) => others.includes(name) && !(ours in args))
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [usual(name)?.[0] ?? name, value]))
}

/** A single edit may come with no list around it, or beside the path. */
export function asEditList(args: Args): Args {
  const { path, edits, ...others } = withUsualNames(args)
  if (edits === undefined) return { path, edits: [others] }
  const list = Predicate.isObject(edits) ? [edits] : edits
  const respelt = Array.isArray(list)
    ? list.map((one) => (Predicate.isObject(one) ? withoutNulls(withUsualNames(one)) : one))
    : list
  return { ...others, path, edits: respelt }
}

const withoutNulls = (args: Args): Args =>
  Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
