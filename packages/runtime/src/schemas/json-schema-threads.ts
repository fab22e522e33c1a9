// The two threads that check values against schemas. A check that proves slow moves to the second, so that the checks of
// other requests do not queue behind it.
import { limits } from "@village/core/limits"
import { errorMessage } from "@village/core/problems/error-message"
import { workerThread } from "@village/core/threads/worker-thread"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { ValidationJob, ValidationResult } from "./json-schema.worker.ts"

type Subject = Pick<ValidationJob, "schema" | "value">

function validator(settings: Pick<ValidationJob, "limitMs" | "linear">) {
  const thread = workerThread<ValidationJob, ValidationResult>({
    name: "json-schema",
    beside: import.meta.url,
    memoryMb: 1024,
  })
  const oneAtATime = Semaphore.makeUnsafe(1)
  const unchecked = (error: unknown): ValidationResult => ({
    mistakes: `it could not be checked: ${errorMessage(error)}`,
  })
  return (subject: Subject) =>
    oneAtATime.withPermit(Effect.promise((signal) => thread.run({ ...subject, ...settings }, signal).catch(unchecked)))
}

const quick = validator({ limitMs: 100, linear: false })
const slow = validator({ limitMs: limits.schemaCheckSecs * 1000, linear: true })

const TOO_SLOW =
  `checking it took over ${limits.schemaCheckSecs} seconds, ` +
  "as happens when a `pattern` has a lookaround or backreference and a repeat inside a repeat"

const checkSlowly = (subject: Subject) =>
  Effect.map(slow(subject), (result) => (result.timedOut ? TOO_SLOW : result.mistakes))

/** What is wrong with the value, or with the schema if there is no value. */
export const checkOffThread = (subject: Subject): Effect.Effect<string | undefined> =>
  Effect.flatMap(quick(subject), (result) => (result.timedOut ? checkSlowly(subject) : Effect.succeed(result.mistakes)))

/** The same, but it finds fault only with a value that is slow to check. */
export const checkIfSlow = (subject: Subject): Effect.Effect<string | undefined> =>
  Effect.flatMap(quick(subject), (result) => (result.timedOut ? checkSlowly(subject) : Effect.undefined))
