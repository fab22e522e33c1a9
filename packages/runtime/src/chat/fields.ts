// The fields of hosts' replies. Servers that imitate an API omit or null almost any of them.
import * as Schema from "effect/Schema"

export const maybe = <S extends Schema.Top>(schema: S): Schema.optionalKey<Schema.NullOr<S>> =>
  Schema.optionalKey(Schema.NullOr(schema))

export const Text = maybe(Schema.String)

/** Any number, so that a server which reports -1 costs us its counts and not its reply. */
export const Tokens = maybe(Schema.Finite)
