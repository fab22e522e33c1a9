// What the schemas of world.json's parts share.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

export const withDefault = <S extends Schema.Top>(schema: S, value: S["Encoded"]): Schema.withDecodingDefaultKey<S> =>
  Schema.withDecodingDefaultKey<S>(Effect.succeed(value))(schema)

export const Probability = Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }))
