import type { Wait } from "@village/store/journal/waits"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"

const NO_ITEMS: ReadonlyArray<Wait> = []

/**
 * Knows when nothing in one request is at work. The request is stalled when each branch of its tree waits for a person,
 * an inbox or a work folder. So whatever runs parts of a request side by side must do it through `forEach`.
 */
export class Waiting {
  #items = NO_ITEMS
  #working = 1
  #windingDown: Deferred.Deferred<void> | undefined
  readonly #onStalled: () => void
  /** Set once the request uses a work folder. */
  alsoOnStalled: (() => void) | undefined

  constructor(onStalled: () => void) {
    this.#onStalled = onStalled
  }

  get isStalled(): boolean {
    return this.#working === 0
  }

  /** What it waits for in the inbox. */
  get items(): ReadonlyArray<Wait> {
    return this.#items
  }

  get awaitsApproval(): boolean {
    return this.#items.some(({ kind }) => kind === "approval")
  }

  addItem(item: Wait): void {
    this.#items = [...this.#items, item]
  }

  removeItem(item: Wait): void {
    this.#items = this.#items.filter((other) => other !== item)
  }

  /** It was woken only to be cancelled or timed out, and so takes no answer. */
  get isWindingDown(): boolean {
    return this.#windingDown !== undefined
  }

  /** Gives the wait for it to be replayed as far as it had come. */
  windDown(): Effect.Effect<void> {
    return Deferred.await((this.#windingDown = Deferred.makeUnsafe()))
  }

  /** A wait during which its branch does no work. */
  idle(wait: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.suspend(() => {
      this.#add(-1)
      return Effect.onExit(wait, () => Effect.sync(() => this.#add(1)))
    })
  }

  /** For a branch that will do no more, until it is interrupted. */
  get forEver(): Effect.Effect<never> {
    return Effect.andThen(this.idle(Effect.never), Effect.never)
  }

  /** As `Effect.forEach`, with a branch for each item that is running. */
  forEach<A, B, E>(
    items: ReadonlyArray<A>,
    run: (item: A) => Effect.Effect<B, E>,
    concurrency = items.length,
  ): Effect.Effect<Array<B>, E> {
    return Effect.suspend(() => {
      let left = items.length
      let branches = 1
      // The caller's own branch is lent to the items, and the last of them hands it back.
      const recount = (unfinished: number): void => {
        const before = branches
        branches = Math.max(1, Math.min(unfinished, concurrency))
        this.#add(branches - before)
      }
      recount(left)
      const counted = (item: A) => Effect.tap(run(item), () => Effect.sync(() => recount(--left)))
      return Effect.onExit(Effect.forEach(items, counted, { concurrency }), () => Effect.sync(() => recount(0)))
    })
  }

  #add(branches: number): void {
    this.#working += branches
    if (this.#working === 0) this.alsoOnStalled?.()
    if (this.#working > 0) return
    if (this.#windingDown) Deferred.doneUnsafe(this.#windingDown, Exit.void)
    else this.#onStalled()
  }
}
