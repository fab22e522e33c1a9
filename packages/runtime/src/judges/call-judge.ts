// One call of a judge: ask the decision model, let the rules choose, deliver.
import type { Decision } from "@village/core/decision/decision-model"
import { bundleAnswers, type Section } from "@village/core/delivery/bundle"
import type { Delivery, Outcome, Unanswered } from "@village/core/delivery/delivery"
import { defuse, line } from "@village/core/delivery/envelope"
import type { VillageEvent } from "@village/core/events/event"
import { evaluate, outcomeOf } from "@village/core/judges/evaluate"
import type { Judge, JudgeFile } from "@village/core/judges/judge"
import { answersForLog, answerSummary } from "@village/core/judges/verdict"
import type { Route } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { deliverAndWait } from "../delivery/deliver.ts"
import { fanoutAndWait } from "../delivery/fanout.ts"
import type { JournalError } from "../journal/database.ts"
import { decide } from "../models/decide.ts"
import type { RunningRequest } from "../requests/running.ts"
import { judgeExamples } from "./cases.ts"

export interface JudgeCall {
  readonly step: string
  /** The calling servant; unset for the user. */
  readonly from: string | undefined
  /** The hop that its targets run at. */
  readonly hop: number
  readonly judge: Judge
  readonly file: JudgeFile
  readonly message: string
}

/** From the user, the outcome is the request's. To a servant, a bundle is an answer even if every target failed. */
export const callJudge = Effect.fnUntraced(function* (
  request: RunningRequest,
  call: JudgeCall,
): Effect.fn.Return<Outcome, JournalError> {
  const { trail, workspace } = request
  const { language } = workspace.world
  const { step, from, hop, judge, file, message } = call
  const about = { caller: from ?? "user", judge: judge.id }

  function record(ruled: Omit<Route, "caller" | "judge">): void {
    const route = { ...about, ...ruled }
    if (!trail.recall(step, "route")) trail.tally.routes.push(route)
    trail.store(step, "route", route)
  }
  function log(
    { rule, outcome, to }: Omit<Route, "caller" | "judge">,
    made?: Decision,
    more?: Partial<VillageEvent<"judge">>,
  ): void {
    const answers = made?.decided ? answersForLog(made.answers) : ""
    const tokens = { input_tokens: made?.inputTokens ?? 0, output_tokens: made?.outputTokens ?? 0 }
    trail.emit(step, { event: "judge", ...about, rule, outcome, answers, to, ...tokens, ...more })
  }
  function undecided(reason: VillageEvent<"judge">["reason"], detail: string, made?: Decision): Unanswered {
    const ruled = { rule: "none", outcome: "undecided", to: [], reason } as const
    if (!trail.suspended) record(ruled)
    log(ruled, made, { reason })
    const status = reason === "budget" ? "budget_exhausted" : "undecided"
    return { status, reason: `${judge.name} is undecided (${reason}), so nothing was delivered: ${detail}` }
  }

  const examples = judgeExamples(workspace.dir, { id: judge.id, file })
  const decision = yield* decide(request, step, judge.id, {
    state: { message },
    questions: file.questions,
    examples,
  }).pipe(
    Effect.onInterrupt(() => Effect.sync(() => undecided("cancelled", ""))),
    Effect.catchTag("BudgetExhausted", (error) => Effect.succeed(undecided("budget", error.message))),
  )
  if ("status" in decision) return decision
  if (!decision.decided) return undecided(decision.reason, decision.detail, decision)

  const { rule, to, note } = evaluate(file, decision.answers)
  const verdict = line(language, "verdict", judge.name, answerSummary(decision.answers))
  const judgment = note ? `${verdict}\n${line(language, "note", defuse(note))}` : verdict
  const ruled = {
    rule,
    outcome: outcomeOf(to),
    to,
    verdict,
  } as const
  record(ruled)

  const body = `${defuse(message)}\n\n${judgment}`
  const answers = from !== undefined ? "sender" : to.length > 1 ? "user_bundle" : "user"
  const deliveries = to.map((id, index): Delivery => ({
    step: `${step}.${index}`,
    from,
    to: id,
    body,
    hop,
    via: "judge",
    answers,
  }))

  if (deliveries.length <= 1) {
    log(ruled, decision)
    if (!deliveries[0]) return { status: "answered", from: judge.id, text: judgment }
    const outcome = yield* deliverAndWait(request, deliveries[0])
    return outcome.status === "answered" && "output" in outcome
      ? { ...outcome, outputs: { [outcome.from]: outcome.output } }
      : outcome
  }

  trail.emit(step, { event: "judge fanout", ...about, to })
  const { sections, text } = yield* fanoutAndWait(request, deliveries).pipe(
    Effect.map((all) => ({ sections: all, text: bundleAnswers(language, all) })),
    Effect.onExit((exit) =>
      Effect.sync(() => log(ruled, decision, { bundle_chars: Exit.isSuccess(exit) ? exit.value.text.length : 0 })),
    ),
  )
  return (
    (from === undefined && failureOfAll(sections)) || {
      status: "answered",
      from: judge.id,
      text,
      ...outputsOf(sections),
    }
  )
})

function failureOfAll(sections: ReadonlyArray<Section>): Unanswered | undefined {
  const failures = sections.flatMap(({ outcome }) => (outcome.status === "answered" ? [] : [outcome]))
  const [first] = failures
  if (!first || failures.length < sections.length) return undefined
  const status = failures.every((failure) => failure.status === first.status) ? first.status : "failed"
  return { status, reason: `no target answered:\n${failures.map(({ reason }) => `- ${reason}`).join("\n")}` }
}

function outputsOf(sections: ReadonlyArray<Section>): { outputs?: Record<string, unknown> } {
  const outputs = sections.flatMap(({ id, outcome }) => ("output" in outcome ? [[id, outcome.output] as const] : []))
  return outputs.length > 0 ? { outputs: Object.fromEntries(outputs) } : {}
}
