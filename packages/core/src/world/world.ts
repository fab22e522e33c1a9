// The shape of world.json, with its defaults.
import * as Schema from "effect/Schema"
import { baseUrlFault } from "./access.ts"
import { Count, NonNegative, Seconds, Strings, TimeZone, withDefault } from "./fields.ts"
import { GateSettings } from "./gate-settings.ts"
import { HttpEntry } from "./http-list.ts"
import { ReviewSettings } from "./review-settings.ts"

const optional = Schema.optionalKey

const BaseUrl = Schema.String.check(Schema.makeFilter(baseUrlFault))
export const VariableName = Schema.String.check(
  Schema.isPattern(/^[A-Za-z_]\w*$/u, { expected: "the name of a variable, such as MY_API_KEY" }),
)

export const ID_RULE = "1 to 64 of the letters A to Z, digits, `_` and `-`"
export const Id = Schema.String.check(Schema.isPattern(/^[A-Za-z0-9_-]{1,64}$/u, { expected: ID_RULE }))

export const Language = Schema.Literals(["en", "ja"])
export type Language = typeof Language.Type

export const ServantEntry = Schema.Struct({
  id: Id,
  name: optional(Schema.NonEmptyString),
  description: optional(Schema.String),
  modelTemplateId: optional(Schema.String),
  command: optional(Schema.NonEmptyArray(Schema.String)),
  connectedAgents: withDefault(Strings, []),
  order: optional(Schema.Finite),
  workDir: optional(Schema.String),
  enabledTools: optional(Strings),
  firstTool: optional(Schema.String),
  readOnly: withDefault(Schema.Boolean, false),
  maxToolIterations: withDefault(Count, 12),
  allowHandoff: withDefault(Schema.Boolean, true),
  planReview: withDefault(Schema.Boolean, false),
  hearsRoomLog: withDefault(Schema.Boolean, true),
  usesBlackboard: withDefault(Schema.Boolean, true),
  ragSources: withDefault(Strings, []),
  projectInstructions: withDefault(Schema.Boolean, false),
  skills: withDefault(Strings, []),
  http: withDefault(Schema.Array(HttpEntry), []),
  sandbox: withDefault(Schema.Boolean, true),
  network: optional(Schema.Boolean),
  env: withDefault(Schema.Array(VariableName), []),
  readPaths: withDefault(Strings, []),
  writePaths: withDefault(Strings, []),
  maxMemoryMb: optional(Count),
  maxProcesses: optional(Count),
})

const JudgeEntry = Schema.Struct({
  id: Id,
  name: optional(Schema.NonEmptyString),
  order: optional(Schema.Finite),
  enabled: withDefault(Schema.Boolean, true),
})

export const PersonEntry = Schema.Struct({
  id: Id,
  name: optional(Schema.NonEmptyString),
  description: optional(Schema.String),
  timeoutSecs: optional(Seconds),
  onTimeout: optional(Schema.String),
  tokenEnv: optional(VariableName),
})

export const CallerEntry = Schema.Struct({
  id: Id,
  tokenEnv: VariableName,
  to: optional(Schema.NonEmptyArray(Schema.String)),
  dailyTokenBudget: optional(Count),
  maxRequests: optional(Count),
})

const Receiver = Schema.Struct({
  url: BaseUrl,
  secretEnv: VariableName,
  on: withDefault(Schema.Array(Schema.Literals(["ended", "waiting"])), ["ended", "waiting"]),
  caller: optional(Id),
  person: optional(Id),
})
export type Receiver = typeof Receiver.Type

export const CHAT_PROVIDERS = ["open_ai_compat", "open_ai_responses", "anthropic", "gemini", "local", "auto"] as const
export type ChatProvider = (typeof CHAT_PROVIDERS)[number]
export const isChatProvider = (name: string): name is ChatProvider => CHAT_PROVIDERS.some((ours) => ours === name)

export const ModelTemplate = Schema.Struct({
  id: Schema.NonEmptyString,
  // Only the templates that servants use are held to the list: the desktop app has more providers.
  provider: withDefault(Schema.String.annotate({ examples: CHAT_PROVIDERS }), "open_ai_compat"),
  baseUrl: optional(BaseUrl),
  model: optional(Schema.String),
  apiKeyEnv: optional(VariableName),
  contextLength: optional(Count),
  maxOutputTokens: optional(Count),
  temperature: optional(NonNegative),
  effort: optional(Schema.String),
  useTools: withDefault(Schema.Boolean, true),
  requestTimeoutSecs: withDefault(Seconds, 600),
  maxRetries: optional(Schema.Natural),
  maxConcurrency: optional(Count),
  fallbacks: withDefault(Strings, []),
  inputPerMtok: optional(NonNegative),
  outputPerMtok: optional(NonNegative),
  cacheReadPerMtok: optional(NonNegative),
  cacheWritePerMtok: optional(NonNegative),
  // The desktop app's, and unused. It is listed so that it does not pass for a misspelling of the key above.
  cacheWrite1hPerMtok: optional(NonNegative),
})
export type ModelTemplate = typeof ModelTemplate.Type & { readonly provider: ChatProvider }

export const DecisionSettings = Schema.Struct({
  provider: withDefault(Schema.Literals(["typesafe", "cloudflare", "chat", "local", "auto"]), "typesafe"),
  modelTemplateId: optional(Schema.String),
  baseUrl: optional(BaseUrl),
  model: optional(Schema.String),
  apiKeyEnv: optional(VariableName),
  timeoutSecs: optional(Seconds),
  inputPerMtok: optional(NonNegative),
})

export const World = Schema.Struct({
  agents: Schema.Array(ServantEntry),
  modelTemplates: withDefault(Schema.Array(ModelTemplate), []),
  judges: withDefault(Schema.Array(JudgeEntry), []),
  people: withDefault(Schema.Array(PersonEntry), []),
  callers: withDefault(Schema.Array(CallerEntry), []),
  reception: optional(Schema.String),
  language: withDefault(Language, "en"),
  timeZone: optional(TimeZone),
  userName: optional(Schema.String),
  tokenBudget: withDefault(Count, 1_000_000),
  dailyTokenBudget: optional(Count),
  retentionDays: optional(Count),
  maxHops: withDefault(Count, 8),
  askTimeoutSecs: withDefault(Seconds, 1800),
  defaultVerifier: optional(Schema.String),
  decisionModel: optional(DecisionSettings),
  gates: optional(GateSettings),
  answerReview: optional(ReviewSettings),
  notify: withDefault(Schema.Array(Receiver), []),
  topologyPositions: optional(Schema.Record(Schema.String, Schema.Unknown)),
})
export type World = typeof World.Type

export const hasGateOn = ({ gates }: World): boolean =>
  gates !== undefined && (gates.completion.mode !== "off" || gates.explorer.mode !== "off")

/** Whether a gate or review puts the village's work before the decision model. */
export const assessesWork = (world: World): boolean => world.answerReview?.mode === "auto" || hasGateOn(world)
