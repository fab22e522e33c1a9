// The fields of hosts' replies. Servers that imitate an API omit or null almost any of them.
import { limits } from "@village/core/limits"
import * as Schema from "effect/Schema"

export const maybe = <S extends Schema.Top>(schema: S): Schema.optionalKey<Schema.NullOr<S>> =>
  Schema.optionalKey(Schema.NullOr(schema))

export const Text = maybe(Schema.String)

/** Any number, so that a server which reports -1 costs us its counts and not its reply. */
export const Tokens = maybe(Schema.Finite)

/** JSON that we keep without reading it. Nested without limit, it would overflow the stack when it is written out. */
export const Opaque = Schema.Unknown.check(Schema.makeFilter((value) => nestsWithin(value, limits.replyDepth)))

const nestsWithin = (value: unknown, depth: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth > 0 && Object.values(value).every((inner) => nestsWithin(inner, depth - 1)))
