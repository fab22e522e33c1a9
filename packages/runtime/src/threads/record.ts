// Writing a conversation's threads. An exchange goes in when its sender has the reply, so no draft ever does.
import type { Delivery, Outcome } from "@village/core/delivery/delivery"
import { withFiles } from "@village/core/delivery/envelope"
import { textMessage } from "@village/core/delivery/message"
import { AFTER_QUESTION, entryOfRequest, quotedStep, readersOf, type ThreadEntry } from "@village/core/delivery/thread"
import type { RequestResult } from "@village/core/requests/result"
import type { QuotedRouting } from "@village/core/requests/thread"
import type { JournalError } from "@village/store/journal/database"
import type { StoredRequest } from "@village/store/journal/requests"
import { isUnder } from "@village/store/journal/steps"
import { hasThreads, writeEntry } from "@village/store/journal/threads"
import * as Effect from "effect/Effect"
import type { Handover, OpenExchange } from "../state/open-exchange.ts"
import type { RequestJournal } from "../state/request-journal.ts"
import type { RunningRequest } from "../state/running.ts"
import { close, routingsOf } from "./open.ts"

type Ending = Pick<ThreadEntry, "status" | "reply" | "from">

const entryOf = (open: OpenExchange, ending: Ending): ThreadEntry => ({
  request: open.request,
  step: open.step,
  message: { from: open.message.from, parts: open.message.parts },
  ...ending,
  to: open.to,
  routings: routingsOf(open),
  // Whoever is transferred to gets a servant's words, and not the message.
  readers: readersOf(
    open.to,
    open.handovers.filter(({ kind }) => kind !== "transfer"),
  ),
})

const endingOf = (outcome: Outcome): Ending =>
  outcome.status === "answered"
    ? { status: "answered", reply: outcome.text, from: outcome.from }
    : { status: outcome.status, reply: "" }

function add({ journal, conversation }: RunningRequest, entry: ThreadEntry): void {
  conversation.hasThreads = true
  writeEntry(journal.writer, conversation.id, entry)
}

/** A judge's delivery is over, with no outcome if it was interrupted. The user's exchange goes on to the request's end. */
export function recordCall(request: RunningRequest, { step }: Delivery, outcome: Outcome | undefined): void {
  const open = request.exchanges.get(step)
  if (open?.message.from === undefined) return
  close(request, open)
  if (outcome) add(request, entryOf(open, endingOf(outcome)))
  else if (!request.journal.suspended) add(request, entryOf(open, { status: "cancelled", reply: "" }))
}

/**
 * A question ends the user's exchange, and their answer begins another. What they add while the request runs is part of
 * their message.
 */
function asItStands(entry: ThreadEntry, { tally: { questions = [], steering } }: RequestJournal): ThreadEntry {
  const last = questions.at(-1)
  const current = last && {
    ...entry,
    step: `${AFTER_QUESTION}${questions.length}`,
    message: withFiles(textMessage(undefined, last.answer), last.files),
    readers: [last.from],
  }
  const { message, readers, ...rest } = current ?? entry
  const added = steering?.heard.slice(last?.steeredBefore) ?? []
  return {
    ...rest,
    message: { parts: message.parts.concat(added.flatMap(({ text }) => textMessage(undefined, text).parts)) },
    // One that had finished by then has only the beginning.
    readers: readers.filter((id) => added.every((each) => steering?.hasHeard(id, each))),
  }
}

/** A result's routes leave out transfers and forwards, and repeat the judges that a retry calls again. */
const isToldByRoute = ({ kind, then = [] }: Handover): boolean => kind === "ruling" && then.length === 0

/** Adds the user's exchange as a request ends. `request` is undefined if no process was running it. */
export function recordResult(
  { submission, conversation }: StoredRequest,
  journal: RequestJournal,
  result: RequestResult,
  request: RunningRequest | undefined,
): void {
  const { status, answer: reply, from } = result
  const open = request?.exchanges.get("0")
  if (request && open) close(request, open)
  const known = request?.inThread
  if (known?.status === status && known.reply === reply) return

  // The first request of an unnamed conversation, which is most often also the last, is read from its own row.
  // That is found by the conversation's name, which for a caller is more than the request's id.
  const isFirst =
    request?.conversation.spoken !== undefined && conversation === request.id && !known && !submission.earlier
  if (isFirst && !journal.tally.steering && (open?.handovers.every(isToldByRoute) ?? true)) return
  const entry = open ? entryOf(open, { status, reply, from }) : entryOfRequest(submission, result)
  writeEntry(journal.writer, conversation, asItStands(entry, journal))
}

/** Adds the user's exchange while its request still runs, such as with an answer that is yet to be reviewed. */
export function recordSoFar(request: RunningRequest, ending: Ending): void {
  const { id, first, exchanges, journal } = request
  const open = exchanges.get("0") ?? { ...first, request: id, handovers: [] }
  add(request, asItStands(entryOf(open, ending), journal))
  request.inThread = ending
}

/** The request begins to wait for a person at `step`, perhaps for days, and later messages must know where it is. */
export function recordWaiting(request: RunningRequest, step: string, question?: { from: string; text: string }): void {
  const waiting: Ending = { status: "running", reply: "" }
  for (const open of request.exchanges.values())
    if (open.message.from !== undefined && isUnder(step, open.step)) add(request, entryOf(open, waiting))
  recordSoFar(request, question ? { status: "answered", reply: question.text, from: question.from } : waiting)
}

/** A client's transcript begins the threads, unless the conversation has its own. */
export const recordTranscript = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<void, JournalError> {
  const { id, runtime, conversation, workspace } = request
  const { earlier = [], to } = request.submission
  if (conversation.spoken === undefined && (yield* hasThreads(runtime.store, conversation.id))) return
  // What the village does not know as its own was said to whoever is addressed now.
  const unknown: Array<QuotedRouting> = workspace.judges.has(to) ? [{ judge: to, to: [], takenBy: [], then: [] }] : []
  const quoted = { request: id, status: "quoted", to, readers: [] } as const
  for (const [index, { message: text, files, reply, from, routings = unknown }] of earlier.entries()) {
    const step = quotedStep(index)
    // A transcript does not have what a servant wrote to a judge, and the user's words were not for that judge's thread.
    for (const { caller, ...routing } of routings) {
      if (caller === undefined) continue
      const message = { from: caller, parts: [] }
      add(request, { ...quoted, step: `${step}.${routing.judge}`, message, reply: "", routings: [routing] })
    }
    const message = withFiles(text ? textMessage(undefined, text) : { parts: [] }, files)
    add(request, { ...quoted, step, message, reply, from, routings: routings.filter(({ caller }) => !caller) })
  }
})
