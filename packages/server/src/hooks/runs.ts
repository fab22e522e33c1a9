// Sees a delivery through its hook's commands. A sender will not wait for `before`, so the delivery is stored first, and
// the daemon that outlives this one takes up whatever is left.
import { limits } from "@village/core/limits"
import { invalid } from "@village/core/problems/problem"
import type { Submission } from "@village/core/requests/submission"
import type { Hook } from "@village/core/world/triggers"
import type { Accepted, Village } from "@village/runtime/requests/village"
import { JournalError } from "@village/store/journal/database"
import {
  addRun,
  adoptRun,
  claimResult,
  dropRun,
  type EndedRun,
  endedRuns,
  findUnsent,
  type HookRun,
  markCalledOff,
  markReady,
  markSent,
  unsentRuns,
} from "@village/store/journal/hook-runs"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberMap from "effect/FiberMap"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { ApiError, type Failure, RETRY_SOON } from "../http/api-error.ts"
import { commandsOf } from "../triggers/commands.ts"
import type { KeyedSubmission } from "./submission.ts"

export interface Runs {
  /** Stores a delivery, and gives its request if that is sent soon enough to say so. */
  readonly take: (hook: Hook, submission: KeyedSubmission) => Effect.Effect<string | undefined, Failure>
  /** Takes up what dead daemons left, and calls `onResult` for the requests that have ended. True if any run is unsent. */
  readonly tick: (hooks: ReadonlyArray<Hook>) => Effect.Effect<boolean, JournalError>
  /** Waits for the commands that have begun. */
  readonly idle: Effect.Effect<void>
}

export type Submit = (submission: Submission) => Effect.Effect<Accepted, Failure>

/** Slack gives up on an answer after three seconds. */
const ANSWER_WITHIN_MS = 1500
const COMMANDS_AT_ONCE = 8

const hasStatus = (error: unknown, status: number): boolean => error instanceof ApiError && error.status === status

const UNTIL_THERE_IS_ROOM = { schedule: Schedule.spaced(1000), while: (error: Failure) => hasStatus(error, 429) }

/** The journal is out of reach, or the daemon is stopping. The run stays stored, and is taken up again. */
const isPassing = (error: unknown): boolean => error instanceof JournalError || hasStatus(error, 503)

const tooMany = (): ApiError =>
  new ApiError({
    status: 429,
    code: "too_many_requests",
    message: `the daemon is full, with ${limits.unsentHooks} deliveries waiting. Try again shortly.`,
    headers: RETRY_SOON,
  })

/** What a command printed is for the owner alone. */
const beforeFailed = (): ApiError =>
  new ApiError({
    status: 500,
    code: "internal",
    message: "the hook's `before` failed. The daemon's standard error says why.",
  })

export const openRuns = Effect.fnUntraced(function* (
  village: Village["Service"],
  submit: Submit,
  warn: (message: string) => void,
): Effect.fn.Return<Runs, never, Scope.Scope> {
  const { store, source } = village
  const sending = yield* FiberMap.make<string, string | undefined, Failure>()
  const reporting = yield* FiberMap.make<string, void, JournalError>()
  const [befores, onResults] = [Semaphore.makeUnsafe(COMMANDS_AT_ONCE), Semaphore.makeUnsafe(COMMANDS_AT_ONCE)]
  /** By conversation: its newest run. Each waits for the one before, so that a slow command changes no order. */
  const newest = new Map<string, Fiber.Fiber<unknown, unknown>>()

  const runBefore = Effect.fnUntraced(
    function* (key: string, hook: Hook) {
      const unsent = yield* findUnsent(store, key)
      if (!unsent || unsent.isReady) return
      const message = yield* commandsOf(source.first, "hook", hook).before(unsent.submission.message)
      if (message !== undefined) return yield* markReady(store, key, { ...unsent.submission, message })
      yield* markCalledOff(store, key, yield* Clock.currentTimeMillis)
      village.announce({ event: "hook", hook: hook.id, outcome: "called_off" })
    },
    (work) => befores.withPermit(work),
  )

  /** Its key makes this safe to repeat, if a daemon died before it could mark the run as sent. */
  const submitStored = Effect.fnUntraced(function* (key: string, hook: Hook) {
    // It may have been called off by now, or its customer forgotten.
    const unsent = yield* findUnsent(store, key)
    if (!unsent) return undefined
    const { request } = yield* submit(unsent.submission)
    yield* markSent(store, key, request, hook.onResult !== undefined)
    village.announce({ event: "hook", hook: hook.id, outcome: "sent", sent: request })
    return request
  })

  const send = Effect.fnUntraced(function* (key: string, hook: Hook | undefined) {
    if (!hook) return yield* invalid("it has been taken out of hooks.json")
    if (hook.before) yield* runBefore(key, hook)
    return yield* Effect.retry(submitStored(key, hook), UNTIL_THERE_IS_ROOM)
  })

  const sendOrDrop = (run: HookRun, hook: Hook | undefined): Effect.Effect<string | undefined, Failure> =>
    Effect.catch(
      send(run.key, hook),
      Effect.fnUntraced(function* (error) {
        if (isPassing(error)) return undefined
        yield* dropRun(store, run.key)
        warn(`hook \`${run.hook}\`: nothing was sent: ${error.message}`)
        village.announce({ event: "hook", hook: run.hook, outcome: "not_sent" })
        return yield* error._tag === "SandboxFailure" ? beforeFailed() : error
      }),
    )

  const forkSending = yield* FiberMap.runtime(sending)()
  function start(run: HookRun, hook: Hook | undefined): Fiber.Fiber<string | undefined, Failure> {
    const { key, conversation } = run
    const begun = FiberMap.getUnsafe(sending, key)
    if (Option.isSome(begun)) return begun.value
    if (conversation === null) return forkSending(key, sendOrDrop(run, hook))
    const ahead = newest.get(conversation)
    const fiber = forkSending(key, Effect.andThen(ahead ? Fiber.await(ahead) : Effect.void, sendOrDrop(run, hook)))
    newest.set(conversation, fiber)
    fiber.addObserver(() => newest.get(conversation) === fiber && newest.delete(conversation))
    return fiber
  }

  /** The claim comes first, so that a crash never makes `onResult` run twice. */
  const report = Effect.fnUntraced(
    function* (run: EndedRun, hook: Hook | undefined) {
      const result = yield* village.status(run.request)
      if (!(yield* claimResult(store, run)) || !result || !hook) return
      yield* commandsOf(source.first, "hook", hook).onResult(result, (why) => warn(`hook \`${hook.id}\`: ${why}`))
    },
    (work) => onResults.withPermit(work),
  )

  return {
    take: Effect.fnUntraced(function* (hook, submission) {
      if ((yield* FiberMap.size(sending)) >= limits.unsentHooks) return yield* tooMany()
      const { idempotencyKey: key, conversation = null } = submission
      const run = { key, hook: hook.id, conversation, owner: store.owner }
      yield* addRun(store, run, submission, yield* Clock.currentTimeMillis)
      const late = { duration: ANSWER_WITHIN_MS, orElse: () => Effect.undefined }
      return yield* Effect.timeoutOrElse(Fiber.join(start(run, hook)), late)
    }),
    tick: Effect.fnUntraced(function* (hooks) {
      const hookOf = (run: HookRun | EndedRun) => hooks.find(({ id }) => id === run.hook)
      const unsent = yield* unsentRuns(store)
      const others = new Set(unsent.map(({ owner }) => owner).filter((owner) => owner !== store.owner))
      const alive = new Set(yield* Effect.filter(others, store.isAlive))
      for (const run of unsent) {
        if (alive.has(run.owner)) continue
        if (run.owner !== store.owner) yield* adoptRun(store, run)
        start(run, hookOf(run))
      }
      for (const run of yield* endedRuns(store))
        yield* FiberMap.run(reporting, `${run.hook} ${run.request}`, report(run, hookOf(run)), { onlyIfMissing: true })
      return unsent.length > 0
    }),
    idle: Effect.ignore(Effect.andThen(FiberMap.awaitEmpty(sending), FiberMap.awaitEmpty(reporting))),
  }
})
