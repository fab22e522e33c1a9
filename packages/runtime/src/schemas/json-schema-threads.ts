// The two threads that check values against schemas. A check that proves slow moves to the second, so that the checks of
// other requests do not queue behind it.
import { once } from "node:events"
import path from "node:path"
import { Worker } from "node:worker_threads"
import { limits } from "@village/core/limits"
import { errorMessage } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { ValidationJob, Reply } from "./json-schema.worker.ts"

type Subject = Pick<ValidationJob, "schema" | "value">

const script = new URL(`./json-schema.worker${path.extname(import.meta.url)}`, import.meta.url)

/** A thread that starts when it is first asked, answers one question at a time, and keeps no idle process alive. */
function thread(settings: Pick<ValidationJob, "limitMs" | "linear">) {
  const oneAtATime = Semaphore.makeUnsafe(1)
  let worker: Worker | undefined
  const ask = async (question: ValidationJob, signal: AbortSignal): Promise<Reply> => {
    const asked = (worker ??= new Worker(script, { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: 1024 } }))
    // A reply that comes after its question was given up must not be taken for the next one's.
    const discard = () => {
      if (worker === asked) worker = undefined
      void asked.on("error", () => {}).terminate()
    }
    signal.addEventListener("abort", discard)
    try {
      asked.postMessage(question)
      const [reply] = await once(asked, "message", { signal })
      return reply
    } catch (error) {
      discard()
      return { mistakes: `it could not be checked: ${errorMessage(error)}` }
    } finally {
      asked.unref()
    }
  }
  return (question: Subject) =>
    oneAtATime.withPermit(Effect.promise((signal) => ask({ ...question, ...settings }, signal)))
}

const quick = thread({ limitMs: 100, linear: false })
const slow = thread({ limitMs: limits.schemaCheckSecs * 1000, linear: true })

const TOO_SLOW =
  `checking it took over ${limits.schemaCheckSecs} seconds, ` +
  "as happens when a `pattern` has a lookaround or backreference and a repeat inside a repeat"

const checkSlowly = (question: Subject) =>
  Effect.map(slow(question), (reply) => (reply.timedOut ? TOO_SLOW : reply.mistakes))

/** What is wrong with the value, or with the schema if there is no value. */
export const checkOffThread = (question: Subject): Effect.Effect<string | undefined> =>
  Effect.flatMap(quick(question), (reply) => (reply.timedOut ? checkSlowly(question) : Effect.succeed(reply.mistakes)))

/** The same, but it finds fault only with a value that is slow to check. */
export const checkIfSlow = (question: Subject): Effect.Effect<string | undefined> =>
  Effect.flatMap(quick(question), (reply) => (reply.timedOut ? checkSlowly(question) : Effect.undefined))
