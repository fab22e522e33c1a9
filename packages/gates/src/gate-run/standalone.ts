// Gates and evaluations outside any request, with a workspace's settings if there is one.
import fs from "node:fs"
import path from "node:path"
import type { GateAction } from "@village/core/assessment/gate-actions"
import { type GateVerdict, gateEvent } from "@village/core/assessment/gate-verdict"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { assemble } from "@village/core/workspace/assemble"
import { decisionEndpoint } from "@village/core/workspace/endpoints"
import type { Environment } from "@village/core/world/environment"
import { defaultGateSettings, type GateMode, type GateSettings } from "@village/core/world/gate-settings"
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
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { type Assessor, assessorOf, type ModelSettings } from "../assessor/assessor.ts"
import type { Gate, GateState } from "../gate-policy/gate.ts"
import { askGate } from "./ask-gate.ts"
import { evidenceOf, pointedOut } from "./evidence.ts"
import { uncommittedChanges } from "./git.ts"

export interface Standalone {
  readonly dir: string
  readonly world: Pick<World, "gates" | "answerReview" | "dailyTokenBudget">
  /** The first servant's work folder, or else `dir`. */
  readonly workDir: string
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
  const workDir = path.resolve(
    saved?.dir ?? dir,
    saved?.servants.values().find((servant) => servant.workDir)?.workDir ?? ".",
  )
  // With no endpoint there is no assessor.
  return { dir, world, workDir, assessor: assessorOf(found, (request) => model!.decide(request)) }
})

/** Where git has changes to show, they take the place of the caller's account, which becomes its claim. */
const withEvidence = Effect.fnUntraced(function* (
  state: GateState,
  workDir: string,
  { checks }: GateSettings["completion"],
): Effect.fn.Return<{ readonly state: GateState; readonly pointed_out?: GateVerdict["pointed_out"] }, Invalid> {
  const changes = yield* uncommittedChanges(workDir)
  if (changes.files.length === 0) return { state }
  const evidence = yield* evidenceOf(changes, checks, workDir)
  const given = ["task_summary", "verification", "deterministic_pass"]
  const claim = Record.filter(state, (_, name) => !given.includes(name))
  const rest = Record.filter(state, (_, name) => given.includes(name))
  return { state: { ...rest, ...evidence, claim }, pointed_out: pointedOut(evidence) }
})

export interface GateOptions {
  /** In place of the setting. */
  readonly mode: GateMode | undefined
  /** The caller's own decision. Only a call that has one is logged, so any other leaves no file behind. */
  readonly decided: GateAction | undefined
}

export const askStandalone = Effect.fnUntraced(function* (
  { dir, world, workDir, assessor }: Standalone,
  gate: Gate,
  given: GateState,
  { mode, decided }: GateOptions,
): Effect.fn.Return<GateVerdict, Invalid, Scope.Scope> {
  const saved = world.gates ?? defaultGateSettings()
  const settings = mode ? { ...saved, [gate.name]: { ...saved[gate.name], mode } } : saved
  const { state, pointed_out } =
    gate.name === "completion" ? yield* withEvidence(given, workDir, saved.completion) : { state: given }
  const ask = Effect.map(askGate(gate, settings, state, assessor), (verdict) => ({ ...verdict, pointed_out }))
  if (!decided) return yield* ask

  const log = yield* openLog(yield* makeDataFolder(dir))
  log({ time: yield* Clock.currentTimeMillis, event: "gate asked", agent: "user", gate: gate.name, decided })
  const verdict = { ...(yield* ask), decided }
  log({ time: yield* Clock.currentTimeMillis, ...gateEvent("user", verdict) })
  return verdict
})
