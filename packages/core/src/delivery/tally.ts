import type { AskedGate } from "../assessment/gate-verdict.ts"
import { Dollars } from "../budget/dollars.ts"
import { tidy } from "../budget/price.ts"
import type { VillageEvent } from "../events/event.ts"
import type { AnsweredQuestion } from "../requests/inbox.ts"
import type { RequestResult, RequestUsage, Route } from "../requests/result.ts"
import type { Answered, DeliveryEnd } from "./delivery.ts"
import { Steering, type SteeringStep } from "./steering.ts"

/** The stored steps that a result is made from. */
export type TalliedStep = { readonly step: string } & (
  | { readonly kind: "end"; readonly value: DeliveryEnd }
  | { readonly kind: "route"; readonly value: Route }
  | { readonly kind: "gate"; readonly value: AskedGate }
  | { readonly kind: "review"; readonly value: RequestResult["review"] }
  | { readonly kind: "question"; readonly value: AnsweredQuestion }
  | { readonly kind: "snapshot"; readonly value: true }
  | SteeringStep
)

/** The part of a result that is a sum over the request's steps, so that it is the same after a restart. */
export class Tally implements Pick<RequestResult, "routes" | "partial" | "truncated" | "usage"> {
  readonly routes: Array<Route> = []
  readonly gates: Array<AskedGate> = []
  /** The answer that is out, while a review or a gate keeps the request running. */
  first: Answered | undefined
  review: RequestResult["review"]
  completion: RequestResult["completion"]
  /** Unset until the user adds a message. */
  steering: Steering | undefined
  /** Unset until the user has answered one. Each says how many added messages had been heard by then. */
  questions: Array<AnsweredQuestion & { readonly steeredBefore: number }> | undefined
  hasEnded = false
  /** Whether it has put a message or a question to a person. From then on it does not depend on its caller. */
  hasWaited = false
  /** Whether it may have changed a file in a work folder. */
  hasSnapshot = false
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

  /** Steps of any other kind are passed over. */
  addStep(stored: TalliedStep): void {
    if (stored.kind === "gate") this.gates.push(stored.value)
    else if (stored.kind === "question")
      (this.questions ??= []).push({ ...stored.value, steeredBefore: this.steering?.heard.length ?? 0 })
    else if (stored.kind === "snapshot") this.hasSnapshot = true
    else if (stored.kind === "review") this.review = stored.value
    else if (stored.kind === "steering" || stored.kind === "heard" || stored.kind === "passed on") {
      this.steering ??= new Steering()
      this.steering.add(stored)
    } else if (stored.kind === "route") {
      this.routes.push(stored.value)
      this.partial ||= stored.value.outcome === "undecided"
    }
    // Only step 0 and those under it: a reconsideration that goes wrong takes nothing from the answer.
    else if (stored.kind === "end" && stored.step.startsWith("0")) {
      const end = stored.value
      if (end.status === "answered") this.truncated ||= Boolean(end.cutOff || end.outOfRounds)
      else this.partial ||= end.status !== "transferred"
    }
  }

  addFirstAnswer(answer: Answered): void {
    this.first = answer
  }

  addCompletion(report: RequestResult["completion"]): void {
    this.completion = report
  }

  add(event: VillageEvent): void {
    const { usage } = this
    if (event.event === "request end") this.hasEnded = true
    if (event.event === "waiting") this.hasWaited = true
    if (event.event === "model" || event.event === "decision") {
      this.#dollars.add(event)
      Object.assign(usage, this.#dollars.total)
    }
    if (event.event === "model") usage.spend = tidy(usage.spend + event.spend)
    if (event.event === "model" && !event.decides) {
      usage.inputTokens += event.prompt
      usage.cachedTokens += event.cached
      usage.outputTokens += event.output
    } else if (event.event === "decision") usage.decisionTokens += event.input_tokens + event.output_tokens
  }
}
