// Judges: members that ask the decision model about a message, let their rules choose, and deliver it again.
import type { Decision } from "@village/core/decision/decision-model"
import { bundleAnswers, type Section } from "@village/core/delivery/bundle"
import type { Delivery, Outcome, Unanswered } from "@village/core/delivery/delivery"
import { verdictLine, verdictText } from "@village/core/delivery/envelope"
import { verdictOf, withVerdict, wordsOf } from "@village/core/delivery/message"
import type { VillageEvent } from "@village/core/events/event"
import { answersForLog, evaluate, outcomeOf } from "@village/core/judges/evaluate"
import type { Judge, JudgeFile } from "@village/core/judges/judge"
import type { Route } from "@village/core/requests/result"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { JournalError } from "@village/store/journal/database"
import { judgeExamples } from "@village/workspace/cases"
import * as Effect from "effect/Effect"
import { decide } from "../calls/decide.ts"
import { deliver, deliverAll } from "../delivery/deliver.ts"
import type { MemberKind } from "../state/member.ts"
import type { RunningRequest } from "../state/running.ts"

interface JudgeCall extends Pick<Delivery, "step" | "hop" | "message"> {
  readonly judge: Judge
  readonly file: JudgeFile
}

type Judging = Effect.Effect<Outcome, JournalError>

/** A judge keeps nothing from one message to the next, so it needs no inbox. */
export const judgeMembers: MemberKind = (workspace, id) => {
  const judge = workspace.judges.get(id)
  if (!judge) return undefined
  const status = judgeStatus(workspace, judge)
  return {
    name: judge.name,
    hasInbox: false,
    receive: (request, { step, hop, message }) =>
      status.status === "active"
        ? callJudge(request, { step, hop, message, judge, file: status.file })
        : Effect.succeed({ status: "undecided", reason: `the judge \`${id}\` is no longer active (${status.status})` }),
  }
}

/** From the user, the outcome is the request's. To a servant, a bundle is an answer even if every target failed. */
function callJudge(request: RunningRequest, call: JudgeCall): Judging {
  const { step, judge, file, message } = call
  const examples = judgeExamples(request.workspace.dir, { id: judge.id, file })
  const decided = decide(request, step, judge.id, {
    state: { message: wordsOf(message) },
    questions: file.questions,
    examples,
  })
  return Effect.matchEffect(
    Effect.onInterrupt(decided, () => Effect.suspend(() => undecided(request, call, "cancelled", ""))),
    {
      onFailure: (error) =>
        error._tag === "BudgetExhausted" ? undecided(request, call, "budget", error.message) : Effect.fail(error),
      onSuccess: (decision) =>
        decision.decided
          ? route(request, call, decision)
          : undecided(request, call, decision.reason, decision.detail, decision),
    },
  )
}

const logLineOf = ({ caller, judge, rule, outcome, to }: Route, decision?: Decision): VillageEvent<"judge"> => ({
  event: "judge",
  caller,
  judge,
  rule,
  outcome,
  answers: decision?.decided ? answersForLog(decision.answers) : "",
  to,
  input_tokens: decision?.inputTokens ?? 0,
  output_tokens: decision?.outputTokens ?? 0,
})

/** No rule runs, not even `otherwise`, and nothing is delivered. */
function undecided(
  request: RunningRequest,
  call: JudgeCall,
  reason: VillageEvent<"judge">["reason"],
  detail: string,
  decision?: Decision,
): Effect.Effect<Unanswered> {
  const { step, judge } = call
  const { from = "user" } = call.message
  const taken: Route = { caller: from, judge: judge.id, rule: "none", outcome: "undecided", to: [], reason }
  if (!request.journal.suspended) request.journal.store(step, "route", taken)
  request.journal.emit(step, { ...logLineOf(taken, decision), reason })
  const status = reason === "budget" ? "budget_exhausted" : "undecided"
  return Effect.succeed({
    status,
    reason: `${judge.name} is undecided (${reason}), so nothing was delivered: ${detail}`,
  })
}

function route(request: RunningRequest, call: JudgeCall, decision: Decision & { readonly decided: true }): Judging {
  const { step, judge, file } = call
  const { from } = call.message
  const { language } = request.workspace.world
  const { rule, to, note } = evaluate(file, decision.answers)
  const verdict = verdictOf(judge.name, decision.answers, note)
  const taken: Route = {
    caller: from ?? "user",
    judge: judge.id,
    rule,
    outcome: outcomeOf(to),
    to,
    verdict: verdictLine(language, verdict),
  }
  request.journal.store(step, "route", taken)

  const message = withVerdict(call.message, verdict)
  const answers = from !== undefined ? "sender" : to.length > 1 ? "user_bundle" : "user"
  // A judge costs no hop of its own, so its targets are as far along as if the sender had asked them.
  const hop = from === undefined ? call.hop : call.hop + 1
  const numbered = [...new Set([...(request.journal.recall(step, "targets")?.to ?? []), ...to])]
  const deliveries = to.map((id): Delivery => ({
    step: `${step}.${numbered.indexOf(id)}`,
    to: id,
    message,
    hop,
    via: "judge",
    answers,
  }))
  if (deliveries.length > 1) return fanOut(request, call, deliveries, logLineOf(taken, decision))

  request.journal.emit(step, logLineOf(taken, decision))
  const [only] = deliveries
  return only
    ? Effect.map(deliver(request, only), withOutputs)
    : Effect.succeed({ status: "answered", from: judge.id, text: verdictText(language, verdict) })
}

/** The judge's line comes once the bundle is made, or the fan-out is cancelled. */
function fanOut(
  request: RunningRequest,
  { step, message: { from } }: JudgeCall,
  deliveries: ReadonlyArray<Delivery>,
  logLine: VillageEvent<"judge">,
): Judging {
  const { journal, workspace } = request
  const { caller, judge, to } = logLine
  let text = ""
  journal.emit(step, { event: "judge fanout", caller, judge, to })
  return deliverAll(request, deliveries).pipe(
    Effect.map((sections): Outcome => {
      text = bundleAnswers(workspace, sections)
      const failure = from === undefined ? failureOfAll(sections) : undefined
      return failure ?? { status: "answered", from: judge, text, ...outputsOf(sections) }
    }),
    Effect.ensuring(Effect.sync(() => journal.emit(step, { ...logLine, bundle_chars: text.length }))),
  )
}

const withOutputs = (outcome: Outcome): Outcome =>
  outcome.status === "answered" && "output" in outcome
    ? { ...outcome, outputs: { [outcome.from]: outcome.output } }
    : outcome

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
