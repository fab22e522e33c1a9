import { Dollars } from "../budget/dollars.ts"
import { tidy } from "../budget/price.ts"
import type { Answered, DeliveryEnd } from "./delivery.ts"
import type { VillageEvent } from "../events/event.ts"
import type { AskedGate } from "../assessment/gate-verdict.ts"
import type { RequestResult, RequestUsage, Route } from "../requests/result.ts"

/** The part of a result that is a sum over the request's steps, so that it is the same after a restart. */
export class Tally implements Pick<RequestResult, "routes" | "partial" | "truncated" | "usage"> {
  readonly routes: Array<Route> = []
  readonly gates: Array<AskedGate> = []
  /** The answer that is out, while a review or a gate keeps the request running. */
  first: Answered | undefined
  review: RequestResult["review"]
  completion: RequestResult["completion"]
  partial = false
  truncated = false
  readonly usage: { -readonly [Key in keyof RequestUsage]: RequestUsage[Key] } = {
    inputTokens: 0,
    cachedTokens: 0,
    outputTokens: 0,
    spend: 0,
    decisionTokens: 0,
  }
  readonly #dollars = new Dollars()
  /** A reconsideration that goes wrong takes nothing from the answer. */
  #reviewing = false

  addEnd(end: DeliveryEnd): void {
    if (end.status === "answered") this.truncated ||= Boolean(end.cutOff || end.outOfRounds)
    else this.partial ||= end.status !== "transferred"
  }

  add(event: VillageEvent): void {
    const { usage } = this
    if (event.event === "model" || event.event === "decision") {
      this.#dollars.add(event)
      Object.assign(usage, this.#dollars.total)
    }
    if (event.event === "model") {
      usage.inputTokens += event.prompt
      usage.cachedTokens += event.cached
      usage.outputTokens += event.output
      usage.spend = tidy(usage.spend + event.spend)
    } else if (event.event === "decision") usage.decisionTokens += event.input_tokens + event.output_tokens
    else if (event.event === "review" || this.#reviewing) this.#reviewing = true
    else if (event.event === "judge") this.partial ||= event.outcome === "undecided"
    else if (event.event === "ask refused") this.partial = true
    else if (event.event === "turn") {
      this.truncated ||= event.stop === "length" || event.stop === "max_iterations"
      this.partial ||= event.stop === "failed" || event.stop === "budget" || event.stop === "timeout"
    }
  }
}
