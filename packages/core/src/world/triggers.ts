// The shapes of what makes a daemon send a request by itself: a hook, and the keys that it shares with a schedule.
import * as Schema from "effect/Schema"
import { Facts } from "../facts/fact.ts"
import { Seconds, withDefault } from "./fields.ts"
import { Id, VariableName } from "./world.ts"

const optional = Schema.optionalKey

const NO_SHELL = 'must be a list of a program and its arguments, such as ["git", "fetch"], since no shell reads it'
const Command = Schema.Unknown.check(Schema.makeFilter((value) => Array.isArray(value) || NO_SHELL)).pipe(
  Schema.decodeTo(Schema.NonEmptyArray(Schema.String)),
)

export const Trigger = Schema.Struct({
  id: Id,
  to: optional(Schema.String),
  message: Schema.String.check(Schema.isPattern(/\S/u, { expected: "some text" })),
  enabled: withDefault(Schema.Boolean, true),
  conversation: optional(Schema.NonEmptyString),
  facts: optional(Facts),
  timeoutSecs: optional(Seconds),
  before: optional(Command),
  onResult: optional(Command),
  commandTimeoutSecs: withDefault(Seconds, 60),
  env: withDefault(Schema.Array(VariableName), []),
})
export type Trigger = typeof Trigger.Type

export const Hook = Schema.Struct({
  ...Trigger.fields,
  verify: Schema.Literals(["github", "slack", "standard", "token"]),
  secretEnv: VariableName,
  customer: optional(Schema.NonEmptyString),
})
export type Hook = typeof Hook.Type

const Hooks = Schema.Array(Hook)
export const HooksFile = Schema.Union([Hooks, Schema.Struct({ hooks: Hooks })]).annotate({
  expected: "a list of hooks",
})
