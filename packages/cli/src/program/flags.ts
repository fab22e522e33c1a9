// The flags that several commands share, and the kinds of flag that they are made of.
import * as Flag from "effect/cli/Flag"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Option from "effect/Option"

export const WorkspaceFlag = GlobalFlag.Setting("workspace")({
  flag: Flag.String("workspace").pipe(
    Flag.withAlias("w"),
    Flag.withMetavar("DIR"),
    Flag.withDescription("The village's folder (default: the nearest, from here up)"),
    Flag.optional,
    Flag.map(Option.getOrUndefined),
  ),
})

/** A flag that takes no value. */
export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

/** A flag that may be left out. `value` is what the help calls its value, such as `FILE`. */
export const optional = <A>(flag: Flag.Flag<A>, value: string, description: string): Flag.Flag<A | undefined> =>
  flag.pipe(Flag.withMetavar(value), Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const text = (name: string, value: string, description: string): Flag.Flag<string | undefined> =>
  optional(
    Flag.filter(Flag.String(name), Boolean, () => "a value that is not empty"),
    value,
    description,
  )

export const positive = (name: string, value: string, description: string): Flag.Flag<number | undefined> =>
  optional(
    Flag.filter(
      Flag.Finite(name),
      (n) => n > 0,
      () => "a number above 0",
    ),
    value,
    description,
  )

export const count = (name: string, description: string): Flag.Flag<number | undefined> =>
  optional(
    Flag.filter(
      Flag.Int(name),
      (n) => n > 0,
      () => "a whole number above 0",
    ),
    "N",
    description,
  )

export const json = toggle("json", "Print JSON")

export const encodingFlag = text(
  "encoding",
  "NAME",
  "The file's encoding, such as shift_jis or utf-16 (default: utf-8)",
)

/** A later value replaces an earlier one. */
export const factFlag: Flag.Flag<Record<string, string> | undefined> = Flag.String("fact").pipe(
  Flag.filter(
    (pair) => pair.indexOf("=") > 0,
    () => "NAME=VALUE, such as amount=1500",
  ),
  Flag.withMetavar("NAME=VALUE"),
  Flag.withDescription("A value for a fact that a judge declares. Repeat it for more."),
  Flag.atLeast(0),
  Flag.map((pairs) => (pairs.length > 0 ? Object.fromEntries(pairs.map(splitAtEquals)) : undefined)),
)

function splitAtEquals(pair: string): [name: string, value: string] {
  const at = pair.indexOf("=")
  return [pair.slice(0, at).trim(), pair.slice(at + 1)]
}
