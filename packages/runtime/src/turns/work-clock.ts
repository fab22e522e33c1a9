import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"

/** Counts a turn's own work: not the time that it spends queued, or waiting on a delegate or a person. */
export class WorkClock {
  readonly #now: () => number
  readonly #working = Latch.makeUnsafe(true)
  #waits = 0
  #worked = 0
  #since: number

  constructor(now: () => number) {
    this.#now = now
    this.#since = now()
  }

  paused<A, E>(wait: Effect.Effect<A, E>): Effect.Effect<A, E> {
    return this.#shifted(1, wait)
  }

  /** Runs `work` inside `gate`, such as a lock, and counts the work but not the wait to get in. */
  whileQueued<A, E>(
    gate: (work: Effect.Effect<A, E>) => Effect.Effect<A, E>,
    work: Effect.Effect<A, E>,
  ): Effect.Effect<A, E> {
    return this.#shifted(1, gate(this.#shifted(-1, work)))
  }

  /** Returns once the turn has worked for `ms`. */
  reaches(ms: number): Effect.Effect<void> {
    return Effect.suspend(() => {
      if (this.#waits > 0) return Effect.andThen(this.#working.await, this.reaches(ms))
      const left = ms - this.#worked - (this.#now() - this.#since)
      return left <= 0 ? Effect.void : Effect.andThen(Effect.sleep(left), this.reaches(ms))
    })
  }

  #shifted<A, E>(waits: number, during: Effect.Effect<A, E>): Effect.Effect<A, E> {
    return Effect.suspend(() => {
      this.#shift(waits)
      return Effect.ensuring(
        during,
        Effect.sync(() => this.#shift(-waits)),
      )
    })
  }

  #shift(waits: number): void {
    const now = this.#now()
    if (this.#waits === 0) this.#worked += now - this.#since
    this.#since = now
    this.#waits += waits
    if (this.#waits === 0) this.#working.openUnsafe()
    else this.#working.closeUnsafe()
  }
}
