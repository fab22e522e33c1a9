// SQLite has one writer at a time, and a process that is stopped in mid-commit keeps the lock for as long as it is
// stopped. The others wait for it on timers and without limit, so that they neither freeze nor fail.
import { setTimeout } from "node:timers/promises"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { JournalError } from "../journal/database.ts"
import { isLocked } from "./failure.ts"

const LONGEST_PAUSE_MS = 20
/** About five seconds' worth. */
const TRIES_BEFORE_WARNING = 250

/** Gives the way to run a call to SQLite, again and again while another process has the lock that it needs. */
export function waitingForLocks(
  file: string,
  failureOf: (error: unknown) => JournalError,
): <A>(call: () => A) => Effect.Effect<A, JournalError> {
  const line = Semaphore.makeUnsafe(1)

  async function keepTrying<A>(call: () => A, signal: AbortSignal): Promise<A> {
    for (let tries = 1; ; tries++) {
      try {
        return call()
      } catch (error) {
        if (!isLocked(error)) throw error
      }
      if (tries === TRIES_BEFORE_WARNING)
        process.emitWarning(`Waiting for another process to unlock ${file}. If it is suspended, continue or end it.`)
      await setTimeout(Math.min(tries, LONGEST_PAUSE_MS), undefined, { signal })
    }
  }

  return (call) =>
    Effect.suspend(() => {
      try {
        return Effect.succeed(call())
      } catch (error) {
        if (!isLocked(error)) return Effect.fail(failureOf(error))
        return line.withPermit(Effect.tryPromise({ try: (signal) => keepTrying(call, signal), catch: failureOf }))
      }
    })
}
