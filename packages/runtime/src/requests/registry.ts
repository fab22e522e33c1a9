// The requests that this process is running, and the conversations that they are in.
//
// A request that only waits for messages and questions holds nothing, and any process puts it aside by itself. One that
// waits for an approval keeps its places. A daemon puts its conversation to sleep when nothing else there is at work: they
// go together because they share its inboxes, and replaying them together gives each its places back.
import type { Outcome, Unanswered } from "@village/core/delivery/delivery"
import { beginsUnnamed } from "@village/core/requests/caller-names"
import type { RequestResult } from "@village/core/requests/result"
import { charsHeldBy } from "@village/core/requests/submission"
import type { JournalError } from "@village/store/journal/database"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import { withdraw } from "../delivery/deliver.ts"
import { Conversation } from "../state/conversation.ts"
import type { Runtime } from "../state/running.ts"
import { passOnUnheard } from "../state/steering.ts"
import { awaitConversation, type Wake } from "./conversation-order.ts"
import { takeFacts } from "./facts.ts"
import { fallAsleep, finish, type Finishing, prepareRequest, type Start, work } from "./lifecycle.ts"

export interface Live extends Finishing {
  /** Comes when it leaves this process. It still says `running` if the request was suspended or fell asleep. */
  readonly result: Effect.Effect<RequestResult>
  /** Sets it running. `entry` is what it still waits for once its conversation is free, and `cut` ends it early. */
  readonly launch: (entry?: Effect.Effect<void, JournalError>, cut?: Effect.Effect<Unanswered>) => void
  /** Begins to stop its whole tree. */
  readonly interrupt: () => void
}

export interface Registry {
  readonly live: ReadonlyMap<string, Live>
  readonly heldChars: () => number
  /** Gives a request its conversation and its journal. It must be launched straight after. */
  readonly enrol: (start: Start) => Live
  /** Begins to stop them all. A daemon's, and any that has waited for a person, are left to be resumed. The others are cancelled. */
  readonly suspend: () => void
}

export interface RegistryOptions {
  /** A process that cannot wake requests puts no conversation to sleep. */
  readonly wake?: Wake | undefined
  readonly onClosed?: (live: Live) => void
}

interface Group {
  readonly conversation: Conversation
  readonly members: Set<Live>
}

/** What comes after an answer has gone out is not replayed, so a request that has given one stays awake. */
const canSleep = ({ request: { waiting, journal, stopped } }: Live): boolean =>
  waiting.isStalled && !waiting.isWindingDown && !journal.tally.first && !journal.suspended && !stopped

function holdsNothing(member: Live): boolean {
  const { waiting, tickets } = member.request
  if (waiting.items.length === 0 || waiting.awaitsApproval || !canSleep(member)) return false
  return tickets.values().every(({ asideFor }) => asideFor !== undefined)
}

const onlyAwaitsApproval = ({ members }: Group): boolean =>
  members.values().every((member) => canSleep(member) && !member.request.requester.keepsAwake) &&
  members.values().every(({ request }) => !request.inBackground) &&
  members.values().some(({ request }) => request.waiting.awaitsApproval)

export const makeRegistry = Effect.fnUntraced(function* (
  runtime: Runtime,
  { wake, onClosed }: RegistryOptions = {},
): Effect.fn.Return<Registry, never, Scope.Scope> {
  const fork = Effect.runForkWith(yield* Effect.context())
  const live = new Map<string, Live>()
  const groups = new Map<string, Group>()
  let heldChars = 0
  let isSuspended = false

  function remove(group: Group, member: Live): void {
    if (!group.members.delete(member)) return
    live.delete(member.stored.id)
    heldChars -= charsHeldBy(member.stored.submission)
    if (group.members.size === 0) groups.delete(group.conversation.id)
  }

  /** All in one commit. From then on they are found only in the journal, though their fibers are yet to end. */
  function sleep(group: Group, members: ReadonlyArray<Live>, how: "holding" | "aside"): void {
    if (how === "holding") group.conversation.close()
    for (const { request } of members) request.journal.suspend()
    for (const member of members) {
      member.isAsleep = true
      fallAsleep(member.request, how)
      remove(group, member)
    }
    for (const { interrupt } of members) interrupt()
  }

  function putAside(group: Group, member: Live): void {
    // Nobody is left at work to hear what the user has added.
    passOnUnheard(member.stored, member.request.journal, runtime.now)
    sleep(group, [member], "aside")
  }

  /** Each condition is asked again once the fibers that are ready have run. */
  function considerSleep(group: Group, stalled?: Live): void {
    if (stalled && holdsNothing(stalled)) setImmediate(() => holdsNothing(stalled) && putAside(group, stalled))
    else if (wake && onlyAwaitsApproval(group))
      setImmediate(() => onlyAwaitsApproval(group) && sleep(group, [...group.members], "holding"))
  }

  function enrol(start: Start): Live {
    const { stored } = start
    const group = groups.get(stored.conversation) ?? {
      conversation: new Conversation(stored.conversation),
      members: new Set(),
    }
    const { conversation } = group
    groups.set(conversation.id, group)
    if (start.progress || !beginsUnnamed(stored, conversation.id)) conversation.spoken = undefined

    function endWith(outcome: Outcome): void {
      enrolled.ending ??= outcome
      interrupt()
    }
    const request = prepareRequest(runtime, conversation, start, () => considerSleep(group, enrolled), endWith)
    const done = Deferred.makeUnsafe<RequestResult>()
    const { signal } = start.requester
    let fiber: ReturnType<typeof fork> | undefined
    const interrupt = (): void => {
      request.stopped = true
      fiber?.interruptUnsafe()
    }
    const close = (result: RequestResult): void => {
      signal?.removeEventListener("abort", interrupt)
      remove(group, enrolled)
      conversation.forget(stored.id)
      for (const step of request.tickets.keys()) withdraw(request, step)
      onClosed?.(enrolled)
      request.afterwards?.forEach((left) => runtime.runAfterwards(left))
      Deferred.doneUnsafe(done, Exit.succeed(result))
      runtime.events.changed(stored.id)
      if (group.members.size > 0) considerSleep(group)
    }
    const enrolled: Live = {
      stored,
      request,
      result: Deferred.await(done),
      launch(entry = runtime.quarantine.enter(request), cut) {
        // A new conversation is nobody else's, and one that slept has been held all along. One that must end takes no place.
        const isOurs = conversation.spoken !== undefined || stored.isAsleep || cut !== undefined
        const ready = isOurs ? takeFacts(request) : awaitConversation(request, stored, wake)
        const entered = ready ? Effect.andThen(ready, entry) : entry
        if (isSuspended) suspendAll([enrolled])
        fiber = fork(
          Effect.onExit(work(request, entered, cut), (exit) => {
            runtime.quarantine.leave(request)
            return Effect.map(finish(enrolled, exit), close)
          }),
        )
        // A listener to its first events can stop it before `fork` has returned.
        if (request.stopped || signal?.aborted) interrupt()
        else signal?.addEventListener("abort", interrupt)
      },
      interrupt,
      isAsleep: false,
    }
    group.members.add(enrolled)
    live.set(stored.id, enrolled)
    heldChars += charsHeldBy(stored.submission)
    if (start.progress) runtime.events.changed(stored.id)
    return enrolled
  }

  function suspend(): void {
    isSuspended = true
    suspendAll([...live.values()])
  }

  yield* Effect.addFinalizer(() => {
    suspend()
    return Effect.forEach([...live.values()], ({ result }) => result, { discard: true })
  })

  return { live, enrol, suspend, heldChars: () => heldChars }
})

function suspendAll(left: ReadonlyArray<Live>): void {
  for (const { stored, request } of left)
    if (stored.origin === "daemon" || request.journal.tally.hasWaited) request.journal.suspend()
  for (const { interrupt } of left) interrupt()
}
