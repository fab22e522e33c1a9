// `gates` in world.json.
import * as Schema from "effect/Schema"
import { Probability, withDefault } from "./fields.ts"

export const GateMode = Schema.Literals(["off", "shadow", "active"])
export type GateMode = typeof GateMode.Type

const CompletionThresholds = Schema.Struct({
  outcome_min: withDefault(Probability, 0.9),
  unresolved_max: withDefault(Probability, 0.1),
  scope_max: withDefault(Probability, 0.15),
  action_conf_min: withDefault(Probability, 0.8),
})

const ExplorerThresholds = Schema.Struct({
  grounded_min: withDefault(Probability, 0.75),
  supported_min: withDefault(Probability, 0.75),
  gap_max: withDefault(Probability, 0.2),
  action_conf_min: withDefault(Probability, 0.75),
})

const Completion = Schema.Struct({
  mode: withDefault(GateMode, "shadow"),
  thresholds: withDefault(CompletionThresholds, {}),
  /** Each is a command and its arguments. */
  checks: withDefault(Schema.Array(Schema.NonEmptyArray(Schema.String)), []),
  checkTimeoutSecs: withDefault(Schema.Finite.check(Schema.isGreaterThan(0)), 600),
})

const Explorer = Schema.Struct({
  mode: withDefault(GateMode, "shadow"),
  thresholds: withDefault(ExplorerThresholds, {}),
})

export const GateSettings = Schema.Struct({
  completion: withDefault(Completion, {}),
  explorer: withDefault(Explorer, {}),
})
export type GateSettings = typeof GateSettings.Type

export const defaultGateSettings = (): GateSettings => Schema.decodeSync(GateSettings)({})
