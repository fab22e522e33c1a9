// Gates and evaluations outside any request, with a workspace's settings if there is one.
import fs from "node:fs"
import path from "node:path"
import type { GateAction } from "@village/core/assessment/gate-actions"
import { type GateVerdict, gateEvent } from "@village/core/assessment/gate-verdict"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { assemble } from "@village/core/workspace/assemble"
import { decisionEndpoint } from "@village/core/workspace/endpoints"
import type { Environment } from "@village/core/world/environment"
import { defaultGateSettings, type GateMode } from "@village/core/world/gate-settings"
import { WORLD_PATH } from "@village/core/world/layout"
import type { World } from "@village/core/world/world"
import { decisionModelOutside } from "@village/runtime/calls/decide-outside"
import type { Models } from "@village/runtime/models/models"
import { makeDataFolder } from "@village/store/files/data-folder"
import type { Store } from "@village/store/journal/journal"
import { openLog } from "@village/store/log/log-file"
import { loadEnvironment } from "@village/workspace/environment"
import { readWorkspace } from "@village/workspace/load"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { type Assessor, assessorOf, type ModelSettings } from "../assessor/assessor.ts"
import type { Gate, GateState } from "../gate-policy/gate.ts"
import { askGate } from "./ask-gate.ts"

export interface Standalone {
  readonly dir: string
  readonly world: Pick<World, "gates" | "answerReview" | "dailyTokenBudget">
  readonly assessor: Result.Result<Assessor, string>
}

/** What takes the place of the same keys in world.json. */
export type Overrides = Pick<World, "answerReview" | "decisionModel">

function withoutWorkspace(env: Environment, world: Overrides): ModelSettings & Pick<Standalone, "world"> {
  const endpoint = decisionEndpoint(world.decisionModel, env)
  const whyNoDecisionModel = Result.isFailure(endpoint) ? endpoint.failure : undefined
  return { env, world, models: new Map(), decisionModel: Result.getOrUndefined(endpoint), whyNoDecisionModel }
}

export const loadStandalone = Effect.fnUntraced(function* <R>(
  dir: string,
  models: Models,
  openStore: Effect.Effect<Store, Invalid, R>,
  overrides: Overrides = {},
): Effect.fn.Return<Standalone, Invalid, R> {
  // A mistyped folder must not quietly bring the default thresholds.
  if (!fs.existsSync(dir)) return yield* invalid(`there is no folder ${path.resolve(dir)}`)
  const env = yield* loadEnvironment(dir)
  const saved = fs.existsSync(path.join(dir, WORLD_PATH)) ? yield* readWorkspace(dir, env) : undefined
  const found = saved
    ? assemble(saved.dir, { ...saved.world, ...overrides }, saved.files, env)
    : withoutWorkspace(env, overrides)
  const { decisionModel: endpoint, world } = found
  const model = endpoint && (yield* decisionModelOutside(models, endpoint, world.dailyTokenBudget, openStore))
  // With no endpoint there is no assessor.
  return { dir, world, assessor: assessorOf(found, (request) => model!.decide(request)) }
})

export interface GateOptions {
  /** In place of the setting. */
  readonly mode: GateMode | undefined
  /** The caller's own decision. Only a call that has one is logged, so any other leaves no file behind. */
  readonly decided: GateAction | undefined
}

export const askStandalone = Effect.fnUntraced(function* (
  { dir, world, assessor }: Standalone,
  gate: Gate,
  state: GateState,
  { mode, decided }: GateOptions,
): Effect.fn.Return<GateVerdict, Invalid, Scope.Scope> {
  const saved = world.gates ?? defaultGateSettings()
  const settings = mode ? { ...saved, [gate.name]: { ...saved[gate.name], mode } } : saved
  const ask = askGate(gate, settings, state, assessor)
  if (!decided) return yield* ask

  const log = yield* openLog(yield* makeDataFolder(dir))
  log({ time: yield* Clock.currentTimeMillis, event: "gate asked", agent: "user", gate: gate.name, decided })
  const verdict = { ...(yield* ask), decided }
  log({ time: yield* Clock.currentTimeMillis, ...gateEvent("user", verdict) })
  return verdict
})
