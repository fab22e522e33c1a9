// The gates as a servant's tools.
import { describeCheck } from "@village/core/assessment/check"
import { CompletionAction, ExplorerAction } from "@village/core/assessment/gate-actions"
import type { GateVerdict } from "@village/core/assessment/gate-verdict"
import type { TurnCall } from "@village/runtime/state/turn"
import { defineTool, type Tool, type ToolAction } from "@village/runtime/tools/tool"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import { CompletionClaim } from "../gate-policy/completion.ts"
import { ExplorerSummary } from "../gate-policy/explorer.ts"
import { holdsWriters } from "../gate-policy/verdict.ts"
import type { CheckResult } from "./checks.ts"
import { askCompletionGate, askExplorerGate } from "./in-request.ts"

const OWN_DECISION = { description: "Your own decision, which is recorded before the gate is asked" }

/** A gate runs alone in its round, so it sees the calls before it and can hold back those after it. */
const alone = ({ turn }: TurnCall, lines: Effect.Effect<ReadonlyArray<string>, JournalError>): ToolAction => ({
  access: "note",
  run: Effect.map(turn.clock.paused(lines), (all) => all.join("\n")),
})

/** Outside `active` mode these words are the same whatever the verdict. */
function describeVerdict({ mode, status, action, auto_apply, unmet, reason, decided }: GateVerdict): string {
  if (reason === "checks_failed")
    return "The work is not complete, whatever you decided: a required check did not pass."
  if (mode !== "active") return `Your decision, \`${decided}\`, is recorded and stands.`
  if (auto_apply) return "The gate decided `complete`. The request is marked complete, until something else is written."
  if (status === "decided") return `The gate decided \`${action}\`. What happens next is for you to settle.`
  const why = status === "uncertain" ? `about ${unmet?.join(", ")}` : `(${reason})`
  return `The gate is ${status} ${why}: \`${action}\`. Look over the work yourself, and settle what happens next.`
}

const showCheck = ({ report, output }: CheckResult): string =>
  `Required check ${describeCheck(report)}${report.status === "passed" ? "" : `\n${output}\n`}`

const completionTool = defineTool({
  name: "completion_gate",
  description:
    "Ask whether the work may be called finished. Call it once, when the changes are made and you have read them. " +
    "It sees the changed files and runs the required checks itself, and its verdict stands until a file changes. " +
    "Summarise: give no transcript, file contents or secret.",
  args: Schema.Struct({ ...CompletionClaim.fields, decision: CompletionAction.annotate(OWN_DECISION) }),
  supplies: ["changed_files", "diff_stats", "verification", "deterministic_pass"],
  action: ({ decision: decided, ...claim }, call: TurnCall) => {
    const asked = askCompletionGate(
      { request: call.turn.request, step: call.step, caller: call.servant, decided },
      claim,
    )
    return alone(
      call,
      Effect.map(asked, ({ verdict, checks }) => [...checks.map(showCheck), describeVerdict(verdict)]),
    )
  },
})

const HELD =
  "The gate decided `explore_more`. Nothing is delivered to a servant that writes until you have investigated further and asked again."

const explorerTool = defineTool({
  name: "explorer_gate",
  description:
    "Ask whether an investigation has found enough to hand to whoever makes the change. Call it before any change. " +
    "Summarise: give no transcript, file contents or secret.",
  args: Schema.Struct({
    ...Struct.omit(ExplorerSummary.fields, ["task_summary"]),
    decision: ExplorerAction.annotate(OWN_DECISION),
  }),
  supplies: ["task_summary"],
  action: ({ decision: decided, ...state }, call: TurnCall) => {
    const { request } = call.turn
    const asked = askExplorerGate({ request, step: call.step, caller: call.servant, decided }, state)
    return alone(
      call,
      Effect.map(asked, (verdict) => [holdsWriters(request.journal.tally.gates) ? HELD : describeVerdict(verdict)]),
    )
  },
})

export const gateTools: ReadonlyArray<Tool<TurnCall>> = [completionTool, explorerTool]
