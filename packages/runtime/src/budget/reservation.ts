import type { Tariff } from "@village/core/budget/price"
import { type Estimate, exhausted, fit, hold, isOverdrawn, type Purse } from "@village/core/budget/purse"
import type { Usage } from "@village/core/chat/chat-model"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"

export class BudgetExhausted extends Data.TaggedError("BudgetExhausted")<{ readonly message: string }> {}

type Taking = Effect.Effect<number | undefined, BudgetExhausted>

/** Waits for a settlement that may have made room. What other processes have freed is known only by trying again. */
const untilRoom = (purse: Purse, estimate: Estimate): Effect.Effect<void> =>
  Effect.callback((resume) => {
    if (purse.inFlight === 0) return resume(Effect.void)
    const wake = (): void => {
      if (!purse.reconcile && fit([purse], estimate).verdict === "wait") return
      purse.waiters?.delete(wake)
      resume(Effect.void)
    }
    purse.waiters = (purse.waiters ?? new Set<() => void>()).add(wake)
    return Effect.sync(() => purse.waiters?.delete(wake))
  })

/**
 * One attempt's claim on the purses that pay for it. Whoever makes one settles it, however the attempt ends. Both
 * methods act as they are called, and return only what is left to wait for, which is mostly nothing.
 */
export class Reservation {
  readonly #purses: ReadonlyArray<Purse>
  readonly #tariff: Tariff
  readonly #reconcile: Effect.Effect<void> | undefined
  #release: ((used?: Usage) => void) | undefined

  constructor(purses: ReadonlyArray<Purse>, tariff: Tariff) {
    const pays = ({ unit }: Purse): boolean => tariff[unit] !== undefined
    this.#purses = purses.every(pays) ? purses : purses.filter(pays)
    this.#tariff = tariff
    this.#reconcile = this.#purses.find(({ reconcile }) => reconcile)?.reconcile
  }

  /** Sets the estimate aside, waiting if it must, and gives the output cap to send. */
  take(inputTokens: number, outputTokens: Estimate["outputTokens"]): Taking {
    const estimate = { tariff: this.#tariff, inputTokens, outputTokens }
    return this.#reconcile ? Effect.flatMap(this.#reconcile, () => this.#fit(estimate)) : this.#fit(estimate)
  }

  settle(used?: Usage): Effect.Effect<void> {
    const release = this.#release
    this.#release = undefined
    release?.(used)
    return this.#reconcile ?? Effect.void
  }

  #fit(estimate: Estimate): Taking {
    const again = (): Taking => this.take(estimate.inputTokens, estimate.outputTokens)
    const answer = fit(this.#purses, estimate)
    if (answer.verdict !== "fits") {
      return answer.verdict === "wait"
        ? Effect.flatMap(untilRoom(answer.purse, estimate), again)
        : Effect.fail(new BudgetExhausted({ message: exhausted(answer.purse) }))
    }
    this.#release = hold(this.#purses, this.#tariff, answer.reserve)
    if (!this.#reconcile) return Effect.succeed(answer.cap)
    // Each process writes its share and then reads the others', so of two that race, at least one sees both.
    return Effect.flatMap(this.#reconcile, () =>
      this.#purses.some(isOverdrawn) ? Effect.flatMap(this.settle(), again) : Effect.succeed(answer.cap),
    )
  }
}
