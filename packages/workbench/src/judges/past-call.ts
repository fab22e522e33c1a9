// What the journal holds of one call to a judge.
import type { DecisionRequest, Example } from "@village/core/decision/decision-model"
import { type Earlier, lastEarlier } from "@village/core/decision/earlier"
import { wordsOf } from "@village/core/delivery/message"
import { latestOfEach } from "@village/core/delivery/thread"
import type { Facts } from "@village/core/facts/fact"
import { factsOfCall } from "@village/core/judges/call-facts"
import type { Case } from "@village/core/judges/case"
import { destinationIn } from "@village/core/judges/evaluate"
import type { Correction } from "@village/core/judges/implied"
import type { JudgeFile } from "@village/core/judges/judge"
import type { CallPlace } from "@village/core/learning/taught"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import type { Route } from "@village/core/requests/result"
import { readArguments } from "@village/runtime/tools/arguments"
import { customerOf } from "@village/store/journal/customers"
import type { JournalError } from "@village/store/journal/database"
import { readRequestFacts } from "@village/store/journal/facts"
import type { Store } from "@village/store/journal/journal"
import { findRequest, type StoredRequest } from "@village/store/journal/requests"
import { isUnder, readSteps, type StoredStep } from "@village/store/journal/steps"
import { readThreads } from "@village/store/journal/threads"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { stateOf } from "../scoring/play.ts"
import type { LoadedJudge } from "./loaded-judge.ts"

export interface CallName {
  readonly request: string
  /** From 1. Needed only if the request called the judge more than once. */
  readonly call?: number | undefined
}

export interface PastCall extends Pick<Case, "message" | "request"> {
  readonly place: CallPlace
  readonly customer: string | undefined
  /** As the decision model is sent it. */
  readonly state: DecisionRequest["state"]
  /** Undefined if it was undecided. */
  readonly taken: Case["expect"]
  /** All of its request's, which the judges after this one may read. */
  readonly facts: Facts
  readonly known: Omit<Correction, "route" | "labels">
  readonly earlier: ReadonlyArray<Earlier>
  /** The same, as the turns before a case. */
  readonly leadUp: ReadonlyArray<Example>
}

type Steps = ReadonlyArray<StoredStep>

type StoredRoute = Route & Pick<StoredStep, "seq" | "step">

export const routesIn = (steps: Steps): Array<StoredRoute> =>
  steps.flatMap(({ seq, step, kind, value }) => (kind === "route" ? { seq, step, ...value } : []))

/** Undefined if the judge checked an answer which was not one servant's. */
export function textRead(
  { submission }: StoredRequest,
  steps: Steps,
  route: StoredRoute,
): Pick<Case, "message" | "request"> | undefined {
  const sent = messageOfToolCall(steps, route.step) ?? submission.message
  if (route.attempt === undefined) return { message: sent }
  const draft = draftAt(steps, route)
  return draft === undefined ? undefined : { message: draft, request: sent }
}

export const pastCall = Effect.fnUntraced(function* (
  store: Store,
  { id: judge, file, workspace }: LoadedJudge,
  { request: id, call }: CallName,
): Effect.fn.Return<PastCall, Invalid | JournalError> {
  const request = yield* findRequest(store, id)
  if (!request)
    return yield* invalid(`there is no request ${quoted(id)}`, "`village logs --event judge` shows their ids")
  const steps = yield* readSteps(store, id)
  const calls = routesIn(steps).filter((route) => route.judge === judge)
  if (calls.length === 0) {
    const fix = request.result ? undefined : "if it waits for a label, give that with `village inbox label`"
    return yield* invalid(`\`${judge}\` has ruled on nothing in the request ${id}`, fix)
  }
  const chosen = calls[(call ?? (calls.length === 1 ? 1 : 0)) - 1]
  if (!chosen) {
    return yield* invalid(
      `say which call to \`${judge}\` is meant`,
      `\`--call\` takes 1 to ${calls.length} for this request`,
    )
  }
  const { step, attempt } = chosen
  const read = textRead(request, steps, chosen)
  if (!read) {
    const fix = "write the case yourself, with that answer as its `message`"
    return yield* invalid("that call checked an answer which was not one servant's", fix)
  }
  const own = steps.filter((each) => each.step === step || each.step === `${step}.labelled`)
  const decision = own.find((each) => each.kind === "decision")?.value
  const given = yield* readRequestFacts(store, id)
  const exchanges = yield* exchangesBefore(store, judge, file, request)
  return {
    ...read,
    place: { judge, request: id, step, time: request.created },
    customer: yield* customerOf(store, request.conversation),
    state: stateOf(file, read, exchanges),
    taken: chosen.outcome === "undecided" ? undefined : destinationIn(chosen),
    facts: given,
    known: {
      facts: factsOfCall(file, { given, time: request.created, attempt, timeZone: workspace.world.timeZone }),
      outsideThen: attempt === undefined,
      stayWith: own.findLast((each) => each.kind === "thread")?.value.stay?.to,
      answers: decision?.decided ? decision.answers : undefined,
    },
    earlier: exchanges,
    leadUp: exchanges.map((exchange) => ({
      ...exchange,
      conversation: calls.length === 1 ? id : `${id}/${call}`,
      answers: new Map(),
    })),
  }
})

/** A few more than a judge usually reads, since a run of follow-ups has to be played from where its topic began. */
const EXCHANGES_KEPT = 5

/** Without them, a follow-up would be a case that no judge could pass. */
const exchangesBefore = Effect.fnUntraced(function* (
  store: Store,
  judge: string,
  { context, rules }: JudgeFile,
  { id, conversation }: StoredRequest,
): Effect.fn.Return<ReadonlyArray<Earlier>, JournalError> {
  if (context === 0 && !rules.some((rule) => rule.do === "stay")) return []
  const wanted = { after: new Map([[judge, -1]]), limit: Number.MAX_SAFE_INTEGER }
  const exchanges = latestOfEach(yield* readThreads(store, conversation, wanted))
    .filter(({ request }) => request < id)
    .map(({ message, reply, routings }) => ({
      message: wordsOf(message),
      reply,
      to: routings.find((each) => each.judge === judge)?.to ?? [],
    }))
  return lastEarlier(exchanges, Math.max(context, EXCHANGES_KEPT))
})

/**
 * A tool call's step is its round's, and then its place among that reply's calls. A judge passes its message on as it is,
 * so the nearest call above counts. The user's own message has none.
 */
function messageOfToolCall(steps: Steps, step: string): string | undefined {
  const calls = steps.flatMap((round) =>
    round.kind === "reply"
      ? round.value.message.calls.filter((_, index) => isUnder(`${step}.`, `${round.step}.${index}`))
      : [],
  )
  const nearest = calls.at(-1)
  const args = nearest && Result.getOrUndefined(readArguments(nearest.arguments, { parameters: {} }))
  return (args as { readonly message: string } | undefined)?.message
}

/** The answer that a judge in `then` read is the last that its flow wrote, unless that was a bundle or a person's. */
function draftAt(steps: Steps, { seq, step }: Pick<StoredStep, "seq" | "step">): string | undefined {
  const flow = step.slice(0, step.lastIndexOf(".then"))
  const before = steps.filter((each) => each.seq < seq && isUnder(`${each.step}.`, flow))
  if (before.some(({ kind, value }) => kind === "route" && value.outcome === "fanned")) return undefined
  const last = before.findLast(({ kind }) => kind === "end" || kind === "settled")
  return last?.kind === "end" && last.value.status === "answered" ? last.value.text : undefined
}
