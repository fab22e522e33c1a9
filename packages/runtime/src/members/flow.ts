// Carrying out a judge's ruling: the delivery to `to`, and the answer's way through `then`.
import { hash } from "node:crypto"
import { bundleAnswers, bundleOutcome, type Section } from "@village/core/delivery/bundle"
import {
  accepted,
  type Answered,
  type Delivery,
  type FlowStep,
  type Handled,
  isShown,
  NOBODY,
} from "@village/core/delivery/delivery"
import { verdictLine, verdictText } from "@village/core/delivery/envelope"
import { type Verdict, withVerdict } from "@village/core/delivery/message"
import { isSureToRewrite } from "@village/core/delivery/rewriting"
import { type LaterKind, laterStep } from "@village/core/delivery/later-steps"
import { reasonForCaller } from "@village/core/requests/for-caller"
import type { Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import { markAccepted } from "@village/store/journal/exchanges"
import * as Effect from "effect/Effect"
import { deliver, deliverAll } from "../delivery/deliver.ts"
import type { RunningRequest } from "../state/running.ts"
import type { JudgeCall, Ruled } from "./ruling.ts"

type Flow = Effect.Effect<Handled, JournalError>

export function carryOut(request: RunningRequest, call: JudgeCall, ruling: Ruled): Flow {
  const { to, then } = ruling.action
  if (to.length === 0) {
    request.journal.emit(call.step, ruling.logLine)
    return Effect.succeed({ ...ownAnswer(request, call, ruling), ...NOBODY })
  }
  const first = toTargets(request, call, ruling)
  const last = then.length === 0 ? first : Effect.flatMap(first, (answer) => throughSteps(request, call, then, answer))
  return request.submission.schema ? Effect.map(last, withOutputs) : last
}

/** Whether the answer can come to one of the daemon's callers, who is shown no note and no detail of a failure. */
const isForCaller = ({ submission }: RunningRequest, { answers }: Delivery): boolean =>
  submission.caller !== undefined && answers !== "sender"

function bundleText(request: RunningRequest, sections: ReadonlyArray<Section>): string {
  const shown = sections.map((section): Section => {
    const { delivery, outcome } = section
    if (outcome.status === "answered" || !isForCaller(request, delivery)) return section
    return { ...section, outcome: { ...outcome, reason: reasonForCaller(outcome.status, outcome.reason) } }
  })
  return bundleAnswers(request.workspace, shown)
}

/** What a judge that delivers to nobody gives its caller. Outside a `then` there is nothing to accept or send back. */
function ownAnswer(request: RunningRequest, call: JudgeCall, { action, verdict }: Ruled): Answered {
  const { judge, message } = call
  if (message.draft && action.do === "accept") return accepted(message.draft)
  const describe = isForCaller(request, call) ? verdictLine : verdictText
  const text = action.reply ?? describe(request.workspace.world.language, verdict)
  const answer = { status: "answered", from: judge.id, text } as const
  return message.draft && action.do === "retry"
    ? { ...answer, did: "retry", verdicts: [verdict] }
    : { ...answer, did: "return" }
}

/** A servant's call of a judge is one hop, paid on the way out. Past that, only a judge that a judge names costs one. */
function hopTo({ judges }: Workspace, { hop, via, message, forwardedBy }: JudgeCall, to: string): number {
  const isCalledByServant = via === "ask" && message.from !== undefined && forwardedBy === undefined
  return hop + Number(isCalledByServant) + Number(judges.has(to))
}

/** What lies in store for an answer that has the steps `ahead` to go through, and then those of any flow around this one. */
function goesOnTo(workspace: Workspace, call: JudgeCall, ahead: ReadonlyArray<string>): Delivery["goesOn"] {
  if (ahead.length === 0) return call.goesOn
  return ahead.some((id) => isSureToRewrite(workspace, id)) ? "to_rewrite" : (call.goesOn ?? "to_check")
}

function toTargets(request: RunningRequest, call: JudgeCall, { action: { to, then }, verdict, logLine }: Ruled): Flow {
  const { journal, workspace } = request
  const { step } = call
  const message = withVerdict(call.message, verdict)
  // A batch's row that is tried again keeps each target's step, even if the rules have changed since.
  const former = journal.recall(step, "targets")?.to
  const numbered = former ? [...new Set([...former, ...to])] : to
  const answers = to.length > 1 && call.answers === "user" ? "user_bundle" : call.answers
  // What one target makes of a draft is thrown away if another, beside it, sends that draft back.
  const isChecked = message.draft && to.length > 1 && !to.every((id) => isSureToRewrite(workspace, id))
  const goesOn = goesOnTo(workspace, call, then) ?? (isChecked ? "to_check" : undefined)
  const deliveries = to.map((id): Delivery => ({
    step: `${step}.${numbered.indexOf(id)}`,
    to: id,
    message,
    hop: hopTo(workspace, call, id),
    via: "judge",
    answers,
    goesOn,
  }))
  if (deliveries.length === 1) {
    journal.emit(step, logLine)
    return deliver(request, deliveries[0]!)
  }

  // A fan-out's line comes once the bundle is made, or it is cancelled.
  let chars = 0
  journal.emit(step, { event: "judge fanout", caller: logLine.caller, judge: logLine.judge, to })
  return deliverAll(request, deliveries).pipe(
    Effect.map((sections) => {
      const text = bundleText(request, sections)
      chars = text.length
      return bundleOutcome(call.judge.id, text, sections)
    }),
    Effect.ensuring(Effect.sync(() => journal.emit(step, { ...logLine, bundle_chars: chars }))),
  )
}

/**
 * Sends the answer to each step in turn. One that is written again goes back through the steps that had accepted the old
 * one, so that nothing comes out which one of them has not seen.
 */
const throughSteps = Effect.fnUntraced(function* (
  request: RunningRequest,
  call: JudgeCall,
  then: ReadonlyArray<string>,
  first: Handled,
): Effect.fn.Return<Handled, JournalError> {
  const { workspace } = request
  const { draft } = call.message
  const original = { ...call.message, verdicts: undefined, draft: undefined, sentBack: undefined }
  const ahead = then.map((to, index): FlowStep => ({
    to,
    message: original,
    hop: hopTo(workspace, call, to),
    via: "judge",
    answers: call.answers,
    goesOn: goesOnTo(workspace, call, then.slice(index + 1)),
    attempt: 1,
  }))
  const nextStep = stepNamer(request, call.step)
  let answer = first
  let isAccepted = false

  for (let next = ahead.shift(); next && goesFurther(answer); next = ahead.shift()) {
    const { attempt, ...onto } = next
    const { from, text, writtenBy } = answer
    // A draft that was only accepted here is still that of the flow around this one, which counts its attempts.
    const isOurs = answer.did !== "accept"
    const message = { ...onto.message, draft: isOurs ? { from, text, attempt } : draft }
    const said = yield* deliver(request, { ...onto, step: nextStep("then", [onto], text), message })

    isAccepted = said.status === "answered" && said.did === "accept"
    if (isAccepted) {
      answer = { ...answer, writtenBy: { to: writtenBy.to, checks: [...writtenBy.checks, next] } }
    } else if (said.status === "answered" && said.did === "retry" && isOurs) {
      ahead.unshift(...writtenBy.checks, { ...next, attempt: attempt + 1 })
      answer = yield* writeAgain(request, nextStep("retry", writtenBy.to, text), answer, said.verdicts ?? [])
    } else answer = said
  }

  if (isAccepted && goesFurther(answer) && !answer.did && !call.goesOn) publish(request, call, answer)
  return answer
})

/**
 * Names a flow's later steps, one after another. A batch's row that is tried again may come to another draft or other
 * rules, and must not then take over what a step made of the old one, such as its acceptance. So it passes such steps over.
 */
function stepNamer({ journal }: RunningRequest, judge: string) {
  let count = 0
  return (kind: LaterKind, readers: ReadonlyArray<Pick<Delivery, "to" | "goesOn">>, answer: string): string => {
    const given = hash("sha256", JSON.stringify([readers.map(({ to, goesOn }) => [to, goesOn]), answer]), "base64url")
    for (;;) {
      const step = laterStep(judge, kind, ++count)
      if ((journal.recall(step, "given") ?? given) !== given) continue
      journal.store(step, "given", given)
      return step
    }
  }
}

/** A step that fails, returns or is undecided ends the flow. So does a retry that is for the flow around this one. */
const goesFurther = (outcome: Handled): outcome is Handled & Answered =>
  outcome.status === "answered" && outcome.did !== "return" && outcome.did !== "retry"

/** Gives each writer the message that it had, at the hop that it had, with the answer and why it came back. */
function writeAgain(
  request: RunningRequest,
  step: string,
  { from, text, writtenBy }: Handled & Answered,
  verdicts: ReadonlyArray<Verdict>,
): Flow {
  const deliveries = writtenBy.to.map((writer, index): Delivery => ({
    ...writer,
    step: `${step}.${index}`,
    message: { ...writer.message, sentBack: { from, text, verdicts } },
    via: "judge",
  }))
  const written =
    deliveries.length === 1
      ? deliver(request, deliveries[0]!)
      : Effect.map(deliverAll(request, deliveries), (sections) =>
          bundleOutcome(from, bundleText(request, sections), sections),
        )
  // A person who had rewritten a draft may now accept it instead, and so makes it their answer.
  return Effect.map(written, (answer) => (goesFurther(answer) ? { ...answer, did: undefined } : answer))
}

/** An accepted draft has no step left to pass. Other servants may now read it, and a streaming client gets it in one piece. */
function publish(request: RunningRequest, call: JudgeCall, { from, text, writtenBy }: Handled & Answered): void {
  const { id, conversation, journal, requester, submission } = request
  for (const { to, step } of writtenBy.to) markAccepted(journal.writer, conversation.id, to, id, step)
  if (isShown(call) && !submission.schema) requester.onText?.({ agent: from, text, toUser: true })
}

const withOutputs = (outcome: Handled): Handled =>
  outcome.status === "answered" && "output" in outcome
    ? { ...outcome, outputs: { [outcome.from]: outcome.output } }
    : outcome
