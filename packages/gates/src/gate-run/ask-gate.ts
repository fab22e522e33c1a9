import type { GateVerdict } from "@village/core/assessment/gate-verdict"
import { limits } from "@village/core/limits"
import type { GateSettings } from "@village/core/world/gate-settings"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Result from "effect/Result"
import type { Assessor } from "../assessor/assessor.ts"
import { findSecrets, removeSecrets } from "../assessor/secrets.ts"
import { cutState } from "../gate-policy/cut-state.ts"
import type { Gate, GateState } from "../gate-policy/gate.ts"
import { verdictWithoutModel, unavailable, verdictOn } from "../gate-policy/verdict.ts"

/** Secrets are removed before the state is truncated, which could split one. This bounds the time of the scan. */
const SCANNED_CHARS = 20 * limits.gateStateChars

export const askGate = Effect.fnUntraced(function* <E>(
  gate: Gate,
  settings: GateSettings,
  state: GateState,
  assessor: Result.Result<Assessor<E>, string>,
): Effect.fn.Return<GateVerdict, E> {
  const settled = verdictWithoutModel(gate, settings, state)
  if (settled) return settled
  if (Result.isFailure(assessor)) return unavailable(gate, settings, "no_decision_model", assessor.failure)

  const { decide, keys } = assessor.success
  const scanned = cutState(state, SCANNED_CHARS)
  const secrets = yield* findSecrets(scanned, keys)
  const clean = Record.map(scanned, (value) => removeSecrets(value, secrets))
  const decision = yield* decide({ state: cutState(clean, limits.gateStateChars), questions: gate.questions }, 0)
  return verdictOn(gate, settings, decision)
})
