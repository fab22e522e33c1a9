import type { GateAction, GateName } from "@village/core/assessment/gate-actions"
import type { VillageEvent } from "@village/core/events/event"

/** How one gate's verdicts compare with its callers' own decisions. */
export interface Agreement {
  readonly gate: GateName
  /** The calls that came with a decision. */
  readonly total: number
  readonly unavailable: number
  readonly uncertain: number
  readonly agreed: number
  /** The share of agreement among the calls that the model answered; null if there were none. */
  readonly agreement: number | null
  readonly pairs: ReadonlyArray<{ readonly caller: GateAction; readonly gate: GateAction; readonly count: number }>
}

export function agreementOf(gate: GateName, events: ReadonlyArray<VillageEvent<"gate">>): Agreement {
  const calls = events.flatMap(({ decided, ...event }) =>
    decided && event.gate === gate ? [{ ...event, decided }] : [],
  )
  const answered = calls.filter(({ status }) => status !== "unavailable")
  const agreed = answered.filter(({ action, decided }) => action === decided).length
  const pairs = [...Map.groupBy(answered, ({ decided, action }) => `${decided} ${action}`).values()].flatMap((same) =>
    same[0] ? [{ caller: same[0].decided, gate: same[0].action, count: same.length }] : [],
  )
  return {
    gate,
    total: calls.length,
    unavailable: calls.length - answered.length,
    uncertain: answered.filter(({ status }) => status === "uncertain").length,
    agreed,
    agreement: answered.length > 0 ? agreed / answered.length : null,
    pairs: pairs.toSorted((a, b) => b.count - a.count),
  }
}
