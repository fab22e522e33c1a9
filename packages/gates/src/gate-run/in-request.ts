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
import { wholeMessage } from "@village/runtime/turns/steering"
import type { JournalError } from "@village/store/journal/database"
import { readProgress } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { type Assessor, assessorOf } from "../assessor/assessor.ts"
import { type CompletionClaim, completionGate } from "../gate-policy/completion.ts"
import { explorerGate } from "../gate-policy/explorer.ts"
import type { Gate, GateState } from "../gate-policy/gate.ts"
import { unavailable } from "../gate-policy/verdict.ts"
import { askGate } from "./ask-gate.ts"
import { type CheckResult, runChecks } from "./checks.ts"
import { pointedOut } from "./evidence.ts"
import { workplaceOf } from "./run-check.ts"
import { contentOf, workEvidence } from "./work.ts"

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

/** The caller's decision is recorded first. Calls then run one at a time, so that two cannot both ask about the same work. */
function oneAtATime<A, E>({ request, step, caller, decided }: GateCall, gate: Gate, work: Effect.Effect<A, E>) {
  return Effect.suspend(() => {
    if (decided) request.journal.emit(step, { event: "gate asked", agent: caller.id, gate: gate.name, decided })
    let lock = locks.get(request)
    if (!lock) locks.set(request, (lock = Semaphore.makeUnsafe(1)))
    return lock.withPermit(work)
  })
}

const digestOf = (value: unknown): string => hash("sha256", JSON.stringify(value))

interface Asking extends Pick<AskedGate, "explanation">, Pick<GateVerdict, "pointed_out"> {
  readonly basis: string
  /** The earlier call whose verdict still stands, so that no model is asked. */
  readonly standing: AskedGate | undefined
}

const verdictFor = Effect.fnUntraced(function* (
  { request, step, caller, decided }: GateCall,
  gate: Gate,
  state: GateState,
  { standing, pointed_out, ...circumstances }: Asking,
): Effect.fn.Return<GateVerdict, JournalError> {
  const { journal, workspace } = request
  const stored = journal.recall(step, "gate")
  if (stored) return stored.verdict

  const settings = workspace.world.gates ?? defaultGateSettings()
  const ask = Effect.catchTag(
    askGate(gate, settings, state, assessorFor(request, step, `${gate.name}_gate`)),
    "BudgetExhausted",
    ({ message }) => Effect.succeed(unavailable(gate, settings, "budget", message)),
  )
  const given = standing?.verdict ?? (yield* ask)
  const verdict = { ...given, pointed_out, decided: decided ?? given.decided }
  journal.store(step, "gate", { digest: standing?.digest ?? digestOf(state), verdict, ...circumstances })
  if (!standing) journal.emit(step, gateEvent(decided ? caller.id : "user", verdict))
  return verdict
})

/** Writers may be held back, so this verdict cannot wait for a write. It stands until some other tool is called. */
export const askExplorerGate = (call: GateCall, findings: GateState): Effect.Effect<GateVerdict, JournalError> =>
  oneAtATime(
    call,
    explorerGate,
    Effect.gen(function* () {
      const { request, caller } = call
      const state = { ...findings, task_summary: wholeMessage(request) }
      const { events } = yield* readProgress(request.runtime.store, request.id)
      const calls = events.filter((record) => record.event === "tool" && record.name !== "explorer_gate").length
      const basis = digestOf([state.task_summary, caller.id, calls])
      const digest = digestOf(state)
      const standing = request.journal.tally.gates.findLast((asked) => asked.basis === basis || asked.digest === digest)
      return yield* verdictFor(call, explorerGate, state, { basis, standing })
    }),
  )

/** All that a completion verdict rests on: what the user asked, and what the folders hold. No servant's words are in it. */
export const basisOfWork = (request: RunningRequest): Effect.Effect<string, JournalError> =>
  Effect.map(contentOf(request), (content) => digestOf([wholeMessage(request), content]))

/** The servant supplies only `claim`. */
export const askCompletionGate = (
  call: GateCall,
  claim: Partial<CompletionClaim>,
): Effect.Effect<{ readonly verdict: GateVerdict; readonly checks: ReadonlyArray<CheckResult> }, JournalError> =>
  oneAtATime(
    call,
    completionGate,
    Effect.gen(function* () {
      const { request, step, caller } = call
      const place = workplaceOf(request, caller)
      // A check may write too. Work is known by what the checks left of it, so that their output buys no second try.
      const before = yield* basisOfWork(request)
      const checks = yield* runChecks(request, step, place)
      const basis = yield* basisOfWork(request)
      const evidence = yield* workEvidence(request, place.workDir)
      const hasPassed = checks.every(({ report }) => report.status === "passed")
      const state = {
        task_summary: wholeMessage(request),
        ...evidence,
        verification: checks.length > 0 ? checks.map(({ report }) => describeCheck(report)) : ["No check is required."],
        deterministic_pass: hasPassed,
        claim,
      }
      const judged = request.journal.tally.gates.filter(({ verdict }) => verdict.reason !== "checks_failed")
      const standing = hasPassed
        ? judged.findLast((asked) => [before, basis].some((known) => known === asked.basis))
        : undefined
      const asking = {
        basis,
        standing,
        pointed_out: pointedOut(evidence),
        explanation: claim.tests_summary || undefined,
      }
      return { verdict: yield* verdictFor(call, completionGate, state, asking), checks }
    }),
  )
