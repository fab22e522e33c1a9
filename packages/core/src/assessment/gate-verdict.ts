import * as Schema from "effect/Schema"
import { GateMode } from "../world/gate-settings.ts"
import { GateAction, GateName } from "./gate-actions.ts"

/** What a gate made of one state. It is what `village gate` prints, so its keys are spelt like the state's. */
export const GateVerdict = Schema.Struct({
  gate: GateName,
  status: Schema.Literals(["decided", "uncertain", "unavailable"]),
  action: GateAction,
  mode: GateMode,
  auto_apply: Schema.Boolean,
  /** The completion gate's. */
  would_auto_apply: Schema.optional(Schema.Boolean),
  /** The explorer gate's. */
  would_block: Schema.optional(Schema.Boolean),
  answers: Schema.Record(
    Schema.String,
    Schema.Struct({
      value: Schema.Union([Schema.Finite, Schema.String]),
      p: Schema.optional(Schema.Finite),
      confidence: Schema.optional(Schema.Finite),
      /** A chat model wrote these numbers down, and they were not measured. */
      stated: Schema.optional(Schema.Literal(true)),
    }),
  ),
  /** When uncertain: the questions whose answers fell short of their thresholds. */
  unmet: Schema.optional(Schema.Array(Schema.String)),
  reason: Schema.optional(
    Schema.Literals([
      "checks_failed",
      "off",
      "no_decision_model",
      "jev_error",
      "timeout",
      "too_large",
      "unanswered",
      "budget",
    ]),
  ),
  detail: Schema.optional(Schema.String),
  /** The changed files that are tests, or that decide what a check runs. */
  pointed_out: Schema.optional(Schema.Array(Schema.String)),
  /** The caller's own decision. */
  decided: Schema.optional(GateAction),
})
export type GateVerdict = typeof GateVerdict.Type

/** One call of a gate within a request. */
export const AskedGate = Schema.Struct({
  /** Of the state. */
  digest: Schema.String,
  verdict: GateVerdict,
  /** A digest of what the verdict rests on. It stands for as long as that is unchanged. */
  basis: Schema.optional(Schema.String),
  /** What the caller said of the tests. */
  explanation: Schema.optional(Schema.String),
})
export type AskedGate = typeof AskedGate.Type

/** What the log keeps of a verdict. */
export interface GateEvent extends Pick<
  GateVerdict,
  "gate" | "mode" | "status" | "action" | "auto_apply" | "decided" | "reason"
> {
  readonly agent: string
}

export function gateEvent(agent: string, verdict: GateVerdict): { readonly event: "gate" } & GateEvent {
  const { gate, mode, status, action, auto_apply, decided, reason } = verdict
  return { event: "gate", agent, gate, mode, status, action, auto_apply, decided, reason }
}
