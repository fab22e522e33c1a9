// A gate, asked within a request.
import { hash } from "node:crypto"
import { describeCheck } from "@village/core/assessment/check"
import type { GateAction } from "@village/core/assessment/gate-actions"
import { type AskedGate, type GateVerdict, gateEvent } from "@village/core/assessment/gate-verdict"
import type { Servant } from "@village/core/workspace/workspace"
import { defaultGateSettings } from "@village/core/world/gate-settings"
import type { BudgetExhausted } from "@village/runtime/budget/reservation"
import { decide } from "@village/runtime/calls/decide"
import type { RunningRequest } from "@village/runtime/state/running"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { type Assessor, assessorOf } from "../assessor/assessor.ts"
import { type CompletionSummary, completionGate } from "../gate-policy/completion.ts"
import { explorerGate } from "../gate-policy/explorer.ts"
import type { Gate, GateState } from "../gate-policy/gate.ts"
import { unavailable } from "../gate-policy/verdict.ts"
import { askGate } from "./ask-gate.ts"
import { type CheckResult, lastWrite, runChecks } from "./checks.ts"

export interface GateCall {
  readonly request: RunningRequest
  readonly step: string
  readonly caller: Servant
  /** The caller's own decision. There is none when the runtime asks. */
  readonly decided?: GateAction
}

/** Its calls are steps of the request, and are priced to it. `by` names them in the log. */
export const assessorFor = (
  request: RunningRequest,
  step: string,
  by: string,
): Result.Result<Assessor<BudgetExhausted | JournalError>, string> =>
  assessorOf(request.workspace, (asked, part) => decide(request, `${step}.${part}`, by, asked))

const locks = new WeakMap<RunningRequest, Semaphore.Semaphore>()

/** The caller's decision is recorded first. Calls then run one at a time, so that two cannot both ask about a state. */
function oneAtATime<A, E>({ request, step, caller, decided }: GateCall, gate: Gate, work: Effect.Effect<A, E>) {
  return Effect.suspend(() => {
    if (decided) request.journal.emit(step, { event: "gate asked", agent: caller.id, gate: gate.name, decided })
    let lock = locks.get(request)
    if (!lock) locks.set(request, (lock = Semaphore.makeUnsafe(1)))
    return lock.withPermit(work)
  })
}

/** A state that was asked about before gets the verdict that it got then. */
const verdictFor = Effect.fnUntraced(function* (
  { request, step, caller, decided }: GateCall,
  gate: Gate,
  state: GateState,
  circumstances: Pick<AskedGate, "asOf" | "explanation"> = {},
): Effect.fn.Return<GateVerdict, JournalError> {
  const { journal, workspace } = request
  const stored = journal.recall(step, "gate")
  if (stored) return stored.verdict

  const settings = workspace.world.gates ?? defaultGateSettings()
  const digest = hash("sha256", JSON.stringify(state))
  const known = journal.tally.gates.find((asked) => asked.digest === digest)?.verdict
  const ask = Effect.catchTag(
    askGate(gate, settings, state, assessorFor(request, step, `${gate.name}_gate`)),
    "BudgetExhausted",
    ({ message }) => Effect.succeed(unavailable(gate, settings, "budget", message)),
  )
  const verdict = { ...(known ?? (yield* ask)), decided }
  const asked = { digest, verdict, ...circumstances }
  journal.store(step, "gate", asked)
  if (!known) journal.emit(step, gateEvent(decided ? caller.id : "user", verdict))
  return verdict
})

export const askExplorerGate = (call: GateCall, state: GateState): Effect.Effect<GateVerdict, JournalError> =>
  oneAtATime(call, explorerGate, verdictFor(call, explorerGate, state))

/** `verification` and `deterministic_pass` come from the runtime's record of the checks, whatever the summary says. */
export const askCompletionGate = (
  call: GateCall,
  summary: CompletionSummary,
): Effect.Effect<{ readonly verdict: GateVerdict; readonly checks: ReadonlyArray<CheckResult> }, JournalError> =>
  oneAtATime(
    call,
    completionGate,
    Effect.gen(function* () {
      const asOf = yield* lastWrite(call.request)
      const checks = yield* runChecks(call.request, call.step, call.caller)
      const state = {
        ...summary,
        verification: checks.length > 0 ? checks.map(({ report }) => describeCheck(report)) : ["No check is required."],
        deterministic_pass: checks.every(({ report }) => report.status === "passed"),
      }
      const explanation = summary.tests_summary || undefined
      return { verdict: yield* verdictFor(call, completionGate, state, { asOf, explanation }), checks }
    }),
  )
