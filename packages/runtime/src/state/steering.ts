// How a request takes in what its user adds while it runs, and what it does with a message that nobody heard.
import type { SteeringMessage } from "@village/core/delivery/steering"
import type { Addressed } from "@village/core/requests/submission"
import type { JournalError } from "@village/store/journal/database"
import type { Store, Writer } from "@village/store/journal/journal"
import { writeDueRequest } from "@village/store/journal/new-requests"
import type { StoredRequest } from "@village/store/journal/requests"
import { readSteering, removeSteering } from "@village/store/journal/steering"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Struct from "effect/Struct"
import type { RequestJournal } from "./request-journal.ts"

/** Apart from the steps of the first delivery, which are under `0`, and from the `1` and `2` of review and the gate. */
const stepOf = (index: number): string => `3.${index}`

/** Only for the requests in which something waits for one. */
const arrivals = new WeakMap<RequestJournal, Deferred.Deferred<void>>()

/** Returns when the request next takes in a message. */
export const nextSteering = (journal: RequestJournal): Effect.Effect<void> =>
  Effect.suspend(() => {
    const arrival = arrivals.get(journal) ?? Deferred.makeUnsafe<void>()
    arrivals.set(journal, arrival)
    return Deferred.await(arrival)
  })

/** Makes a step of a message that has been left for the request, unless it is too late. */
export function takeMessage(journal: RequestJournal, message: SteeringMessage): void {
  const known = journal.tally.steering?.messages ?? []
  if (journal.suspended || journal.tally.hasEnded || known.some(({ id }) => id === message.id)) return
  const step = stepOf(known.length)
  journal.store(step, "steering", message)
  removeSteering(journal.writer, message.id)
  journal.emit(step, { event: "steering", chars: message.text.length })
  const arrival = arrivals.get(journal)
  arrivals.delete(journal)
  if (arrival) Deferred.doneUnsafe(arrival, Exit.void)
}

export const takeSteering = (store: Store, id: string, journal: RequestJournal): Effect.Effect<void, JournalError> =>
  Effect.map(readSteering(store, id), (left) => left.forEach((message) => takeMessage(journal, message)))

/** What the next message takes over. The rest belongs to the first message alone, or lasts for the conversation anyway. */
const SETTINGS = [
  "to",
  "caller",
  "customer",
  "fromAnyone",
  "instructions",
  "timeoutSecs",
  "budget",
  "maxCost",
  "workDir",
  "schema",
  "requireComplete",
  "requireChecks",
  "staged",
  "attended",
] as const

/** The conversation's next message, sent as this request was. */
export const nextSubmission = ({ conversation, submission }: StoredRequest, message: string): Addressed => ({
  ...Struct.pick(submission, SETTINGS),
  message,
  conversation,
})

/** Stores messages as the next request of this one's conversation, which the first one's sender will run. */
export function writeNextRequest(
  writer: Writer,
  stored: StoredRequest,
  messages: readonly [SteeringMessage, ...ReadonlyArray<SteeringMessage>],
  now: number,
): void {
  const [{ id, origin, owner }] = messages
  const submission = nextSubmission(stored, messages.map(({ text }) => text).join("\n"))
  writeDueRequest(writer, { ...stored, id, created: now, origin, owner, submission })
}

/** For a request in which nobody is left to hear. It commits with the request's end, so no crash loses or repeats a message. */
export function passOnUnheard(stored: StoredRequest, journal: RequestJournal, now: () => number): void {
  const { steering } = journal.tally
  const [first, ...rest] = steering?.unheard ?? []
  if (!steering || !first) return
  const step = stepOf(steering.messages.indexOf(first))
  writeNextRequest(journal.writer, stored, [first, ...rest], now())
  journal.store(step, "passed on", [first.id, ...rest.map(({ id }) => id)])
  journal.emit(step, { event: "steering passed on", next: first.id })
}
