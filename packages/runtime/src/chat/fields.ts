// The fields of hosts' replies. Servers that imitate an API omit or null almost any of them.
import * as Schema from "effect/Schema"

export const maybe = <S extends Schema.Top>(schema: S): Schema.optionalKey<Schema.NullOr<S>> =>
  Schema.optionalKey(Schema.NullOr(schema))

export const Text = maybe(Schema.String)
export const Tokens = maybe(Schema.Natural)
