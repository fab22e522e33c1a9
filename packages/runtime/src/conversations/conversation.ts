import { type Delivery, waiterOf } from "@village/core/delivery/delivery"
import { WaitGraph } from "@village/core/delivery/wait-graph"
import { limits } from "@village/core/limits"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"

/** A delivery's place in an inbox. */
export interface Ticket {
  readonly delivery: Delivery
  /** Done once it is at the front, and the servant is free. */
  readonly called: Deferred.Deferred<void>
}

/** An independent copy of the village's inboxes. It is in memory only while it has requests; its histories are stored. */
export class Conversation {
  readonly id: string
  readonly waits = new WaitGraph()
  /** How many requests are running in it. */
  requests = 0
  /** The last place given out, which orders the inboxes again after a crash. */
  place = 0
  /** Who has a history, for as long as the conversation is new enough for that to be known without the journal. */
  spoken: Set<string> | undefined = new Set()
  /** The first ticket of each is the turn being taken. */
  readonly #inboxes = new Map<string, Array<Ticket>>()
  /** Settled once all the requests so far have got in, and once all the resumed ones have. */
  #all: Promise<void> | undefined
  #resumed: Promise<void> | undefined

  constructor(id: string) {
    this.id = id
  }

  /**
   * Runs `wait` after those of the requests that came earlier, so that they reach the inboxes in the order of arrival.
   * A resumed request waits for no new one: that may stand behind it in the journal, with another process in between.
   */
  inOrder<E>(wait: Effect.Effect<void, E>, isResumed: boolean): Effect.Effect<void, E> {
    return Effect.suspend(() => {
      const earlier = isResumed ? this.#resumed : this.#all
      const { promise, resolve } = Promise.withResolvers<void>()
      const joining = (line: Promise<void> | undefined): Promise<void> => line?.then(() => promise) ?? promise
      this.#all = joining(this.#all)
      if (isResumed) this.#resumed = joining(this.#resumed)
      return Effect.ensuring(
        earlier
          ? Effect.andThen(
              Effect.promise(() => earlier),
              wait,
            )
          : wait,
        Effect.sync(resolve),
      )
    })
  }

  isFull(servant: string): boolean {
    return (this.#inboxes.get(servant)?.length ?? 0) > limits.inbox
  }

  enter(delivery: Delivery): Ticket {
    const ticket: Ticket = { delivery, called: Deferred.makeUnsafe() }
    const waiter = waiterOf(delivery)
    if (waiter !== undefined) this.waits.add(waiter, delivery.to)
    const inbox = this.#inboxes.get(delivery.to)
    if (inbox) inbox.push(ticket)
    else {
      this.#inboxes.set(delivery.to, [ticket])
      Deferred.doneUnsafe(ticket.called, Exit.void)
    }
    return ticket
  }

  /** Ends a turn or withdraws a message. The wait goes first, so the next turn never sees a cycle that is over. */
  leave(ticket: Ticket): void {
    const { delivery } = ticket
    const waiter = waiterOf(delivery)
    if (waiter !== undefined) this.waits.remove(waiter, delivery.to)
    const inbox = this.#inboxes.get(delivery.to) ?? []
    inbox.splice(inbox.indexOf(ticket), 1)
    if (inbox[0]) Deferred.doneUnsafe(inbox[0].called, Exit.void)
    else this.#inboxes.delete(delivery.to)
  }
}
