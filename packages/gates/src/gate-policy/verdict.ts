// What follows from a gate's answers. Anything short of a clear answer goes back to whoever is in charge.
import type { AskedGate, GateVerdict } from "@village/core/assessment/gate-verdict"
import type { Decision } from "@village/core/decision/decision-model"
import { type Answer, statedMark } from "@village/core/decision/question"
import type { GateSettings } from "@village/core/world/gate-settings"
import type { Bound, Gate, GateState } from "./gate.ts"

/** How many times in one request `explore_more` may hold the writers back. */
const EXPLORE_ROUNDS = 3

type VerdictFields = Pick<GateVerdict, "status" | "action" | "answers" | "unmet" | "reason" | "detail">

function makeVerdict(gate: Gate, settings: GateSettings, { status, action, ...rest }: VerdictFields): GateVerdict {
  const { mode } = settings[gate.name]
  const effect =
    gate.name === "completion"
      ? { auto_apply: action === "complete" && mode === "active", would_auto_apply: action === "complete" }
      : { auto_apply: false, would_block: action === "explore_more" }
  return { gate: gate.name, status, action, mode, ...effect, ...rest }
}

export const unavailable = (
  gate: Gate,
  settings: GateSettings,
  reason: GateVerdict["reason"],
  detail: string,
): GateVerdict =>
  makeVerdict(gate, settings, { status: "unavailable", action: "orchestrator_review", answers: {}, reason, detail })

/** The verdict on a state about which no model is to be asked. */
export function verdictWithoutModel(gate: Gate, settings: GateSettings, state: GateState): GateVerdict | undefined {
  if (state.deterministic_pass === false)
    return unavailable(gate, settings, "checks_failed", "a required check did not pass")
  if (settings[gate.name].mode === "off") return unavailable(gate, settings, "off", "the gate's mode is `off`")
  return undefined
}

function holds(answer: Answer, { min = 0, max = 1 }: Bound = {}): boolean {
  const measure = answer.type === "choice" ? answer.confidence : answer.value
  return measure >= min && measure <= max
}

const shown = (answer: Answer): GateVerdict["answers"][string] => ({
  value: answer.value,
  ...(answer.type === "choice" && { p: answer.p, confidence: answer.confidence }),
  ...statedMark([answer]),
})

export function verdictOn(gate: Gate, settings: GateSettings, decision: Decision): GateVerdict {
  if (!decision.decided) return unavailable(gate, settings, decision.reason, decision.detail)
  const bounds = gate.bounds(settings)
  const answers = Object.fromEntries(decision.answers.map((answer) => [answer.question, shown(answer)]))
  const choice = decision.answers.find((answer) => answer.type === "choice")
  const action = gate.actions.find((candidate) => candidate === choice?.value)
  const unmet = decision.answers
    .filter((answer) => (action === gate.pass || answer === choice) && !holds(answer, bounds[answer.question]))
    .map((answer) => answer.question)
  return action !== undefined && unmet.length === 0
    ? makeVerdict(gate, settings, { status: "decided", action, answers })
    : makeVerdict(gate, settings, { status: "uncertain", action: "orchestrator_review", answers, unmet })
}

/** Whether the explorer gate now blocks deliveries to servants that write. Asking twice about one state is one round. */
export function holdsWriters(asked: ReadonlyArray<AskedGate>): boolean {
  const blocks = ({ verdict }: AskedGate): boolean => verdict.mode === "active" && verdict.would_block === true
  const latest = asked.findLast(({ verdict }) => verdict.gate === "explorer")
  if (!latest || !blocks(latest)) return false
  return new Set(asked.filter(blocks).map(({ digest }) => digest)).size <= EXPLORE_ROUNDS
}
