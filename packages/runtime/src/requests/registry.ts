// The requests that this process is running, and the conversations that they are in.
import type { RequestResult } from "@village/core/requests/result"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import { Conversation } from "../state/conversation.ts"
import { withdraw } from "../delivery/deliver.ts"
import type { JournalError } from "@village/store/journal/database"
import type { StoredRequest } from "@village/store/journal/requests"
import { finish, prepareRequest, type Start, work } from "./lifecycle.ts"
import type { RunningRequest, Runtime } from "../state/running.ts"

export interface Live {
  readonly stored: StoredRequest
  readonly request: RunningRequest
  readonly result: Effect.Effect<RequestResult>
  /** Sets it running. `entry` is what it still waits for once its conversation is free. */
  readonly launch: (entry?: Effect.Effect<void, JournalError>) => void
  /** Begins to stop its whole tree. */
  readonly interrupt: () => void
}

export interface Registry {
  readonly live: ReadonlyMap<string, Live>
  readonly heldChars: () => number
  /** Gives a request its conversation and its journal. It must be launched straight after. */
  readonly enrol: (start: Start) => Live
  /** Begins to stop them all. A daemon's are left to be resumed; the others have a caller who is leaving, and are cancelled. */
  readonly suspend: () => void
}

export const makeRegistry = Effect.fnUntraced(function* (
  runtime: Runtime,
): Effect.fn.Return<Registry, never, Scope.Scope> {
  const fork = Effect.runForkWith(yield* Effect.context())
  const live = new Map<string, Live>()
  const conversations = new Map<string, Conversation>()
  let heldChars = 0

  function enrol(start: Start): Live {
    const { stored } = start
    const conversation = conversations.get(stored.conversation) ?? new Conversation(stored.conversation)
    conversations.set(conversation.id, conversation)
    conversation.requests++
    if (start.progress || stored.conversation !== stored.id) conversation.spoken = undefined

    const request = prepareRequest(runtime, conversation, start)
    const done = Deferred.makeUnsafe<RequestResult>()
    const { signal } = start.requester
    let fiber: ReturnType<typeof fork> | undefined
    const interrupt = (): void => {
      request.stopped = true
      fiber?.interruptUnsafe()
    }
    const close = (result: RequestResult): void => {
      signal?.removeEventListener("abort", interrupt)
      live.delete(stored.id)
      conversation.forget(stored.id)
      for (const step of request.tickets.keys()) withdraw(request, step)
      heldChars -= stored.submission.message.length
      if (--conversation.requests === 0) conversations.delete(conversation.id)
      Deferred.doneUnsafe(done, Exit.succeed(result))
      runtime.events.changed(stored.id)
    }
    const enrolled: Live = {
      stored,
      request,
      result: Deferred.await(done),
      launch(entry = runtime.quarantine.enter(request)) {
        fiber = fork(
          Effect.onExit(work(request, stored, entry), (exit) => {
            runtime.quarantine.leave(request)
            return Effect.map(finish(request, stored, exit), close)
          }),
        )
        // A listener to its first events can stop it before `fork` has returned.
        if (request.stopped || signal?.aborted) interrupt()
        else signal?.addEventListener("abort", interrupt)
      },
      interrupt,
    }
    live.set(stored.id, enrolled)
    if (start.progress) runtime.events.changed(stored.id)
    heldChars += stored.submission.message.length
    return enrolled
  }

  function suspend(): void {
    const left = [...live.values()]
    for (const { stored, request } of left) if (stored.origin === "daemon") request.journal.suspend()
    for (const { interrupt } of left) interrupt()
  }

  yield* Effect.addFinalizer(() => {
    suspend()
    return Effect.forEach([...live.values()], ({ result }) => result, { discard: true })
  })

  return { live, enrol, suspend, heldChars: () => heldChars }
})
