import type { GateName } from "@village/core/assessment/gate-actions"
import { decodeJson } from "@village/core/json/decode"
import { type Invalid, invalid } from "@village/core/problems/problem"
import { completionGate } from "@village/gates/gate-policy/completion"
import { explorerGate } from "@village/gates/gate-policy/explorer"
import type { Gate, GateState } from "@village/gates/gate-policy/gate"
import { askStandalone, type GateOptions, loadStandalone } from "@village/gates/gate-run/standalone"
import { openJournal } from "@village/village/open/journal"
import { openModels } from "@village/village/open/models"
import * as Effect from "effect/Effect"
import { ExitCode, gateExitCode } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { readStandardInput } from "../program/message.ts"
import { print, printJson } from "../terminal/output.ts"
import { requireChecks } from "./checks.ts"

const GATES = { completion: completionGate, explorer: explorerGate }

const readState = Effect.fnUntraced(function* (gate: Gate): Effect.fn.Return<GateState, Invalid> {
  const text = process.stdin.isTTY
    ? ""
    : yield* readStandardInput(`summarise: a gate reads only the start of each field`)
  if (text.trim() === "") {
    const fix = `pipe it in as JSON; \`village gate ${gate.name} --example\` prints one`
    return yield* invalid("there is no state on standard input", fix)
  }
  return yield* Effect.fromResult(decodeJson("standard input", text, gate.state))
})

interface Input extends GateOptions {
  readonly example: boolean
  readonly exitCode: boolean
}

export const ask = (name: GateName): Handler<Input> =>
  Effect.fnUntraced(function* ({ workspace, example, exitCode, ...options }) {
    const gate = GATES[name]
    if (example) return print(JSON.stringify(gate.example, null, 2))
    const state = yield* readState(gate)
    const standalone = yield* loadStandalone(workspace, yield* openModels, openJournal(workspace))
    const verdict = yield* askStandalone(standalone, gate, state, options)
    printJson(verdict)
    return exitCode ? gateExitCode(verdict) : ExitCode.ok
  })

export const completion: Handler<Input & { readonly requireChecks: boolean; readonly staged: boolean }> = (input) =>
  input.requireChecks || input.staged ? requireChecks({ ...input, json: true }) : ask("completion")(input)
