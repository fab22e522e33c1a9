// Lets new requests into the daemon while it has room for them, and stops doing so when it drains.
import { isDeepStrictEqual } from "node:util"
import { limits } from "@village/core/limits"
import type { RequestResult } from "@village/core/requests/result"
import { type Submission, uploadsOf } from "@village/core/requests/submission"
import { acceptFiles } from "@village/runtime/attachments/accept"
import { checkFacts } from "@village/runtime/requests/facts"
import type { Accepted, Village } from "@village/runtime/requests/village"
import { pollUntil } from "@village/runtime/state/background"
import type { Requester } from "@village/runtime/state/requester"
import { findKeyed, type StoredRequest } from "@village/store/journal/requests"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { HttpServerRequest } from "effect/http/HttpServerRequest"
import * as Option from "effect/Option"
import { type Failure, ApiError, RETRY_SOON, tooLarge, tooManyRequests, keyConflict } from "../http/api-error.ts"

export interface Intake {
  /** The request runs whether or not its caller stays. */
  readonly submit: (submission: Submission, requester?: Requester) => Effect.Effect<Accepted, Failure>
  /** Waits until a request ends or waits for a person. Undefined if the daemon stops or its journal fails first: the request still stands. */
  readonly outcome: (accepted: Accepted) => Effect.Effect<RequestResult | undefined>
  /** The request is cancelled if its caller leaves, or the daemon does. */
  readonly run: (submission: Submission, requester?: Requester) => Effect.Effect<RequestResult, Failure>
  /** Fails from the moment that the daemon begins to stop. */
  readonly ensureOpen: Effect.Effect<void, ApiError>
  /** Lets nothing more in, and waits for what is running, but no longer than the grace period. */
  readonly drain: (graceSecs: number) => Effect.Effect<void>
}

const stopping = (): ApiError =>
  new ApiError({ status: 503, code: "stopping", message: "the daemon is stopping", headers: RETRY_SOON })

const full = (running: number): ApiError =>
  tooManyRequests(`the daemon is full, with ${running} requests unfinished. Try again shortly.`)

/** Clients send a 503 again by themselves, which would repeat what the request has already changed. */
const cutShort = (): ApiError =>
  new ApiError({
    status: 503,
    code: "stopping",
    message: "the daemon stopped before the request had ended, so it was cancelled. What it had changed stays changed.",
    headers: { "x-should-retry": "false" },
  })

/** Adds the `traceparent` of the HTTP call that is being answered, whichever route it came by. */
const traced = (submission: Submission): Effect.Effect<Submission> =>
  Effect.map(Effect.serviceOption(HttpServerRequest), (call) => {
    const traceparent = submission.traceparent ?? Option.getOrUndefined(call)?.headers.traceparent
    return traceparent === undefined ? submission : { ...submission, traceparent }
  })

/** `always` attends every request, beneath its own requester. */
export function makeIntake(village: Village["Service"], maxRequests: number, always: Requester): Intake {
  const over = Deferred.makeUnsafe<undefined>()
  const closed = Deferred.await(over)
  let open = true
  /** Let in, but not yet counted by the village. */
  let entering = 0
  let enteringChars = 0

  const ensureOpen = Effect.suspend(() => (open ? Effect.void : stopping()))
  const ensureInPlace = village.store.file?.ensureInPlace ?? Effect.void

  /** Holds a place until the request's first event, so that a burst of calls cannot all find the same room. */
  const admit = <A>(
    submission: Submission,
    enter: (requester: Requester) => Effect.Effect<A, Failure>,
    requester: Requester = {},
  ) =>
    Effect.suspend((): Effect.Effect<A, Failure> => {
      if (!open) return stopping()
      if (Buffer.byteLength(submission.message) > limits.messageBytes) return tooLarge("message", limits.messageBytes)
      if (village.running() + entering >= maxRequests || village.heldChars() + enteringChars >= limits.waitingChars)
        return full(village.running())
      const chars = uploadsOf(submission).reduce((sum, { data }) => sum + data.length, submission.message.length)
      let outside = true
      const entered = (): void => {
        if (!outside) return
        outside = false
        entering--
        enteringChars -= chars
      }
      entering++
      enteringChars += chars
      const onEvent: Requester["onEvent"] = (record) => {
        entered()
        requester.onEvent?.(record)
      }
      const entry = Effect.andThen(ensureInPlace, () => enter({ ...always, ...requester, onEvent }))
      return Effect.ensuring(entry, Effect.sync(entered))
    })

  /** The request that first had this submission's key, which must have asked for the same. */
  const firstWith = Effect.fnUntraced(function* (
    key: string,
    submission: Submission,
  ): Effect.fn.Return<StoredRequest | undefined, Failure> {
    const first = yield* findKeyed(village.store, key)
    if (!first) return undefined
    // A retry is another span of the caller's, and still the same request.
    const { to, traceparent } = first.submission
    const described = uploadsOf(submission).length > 0 ? (yield* acceptFiles(submission)).described : submission
    // Facts are stored as values of their types, and may have been given as text.
    const given = submission.facts
    const facts =
      given && (yield* Effect.orElseSucceed(checkFacts(yield* village.source.current, to, given), () => given))
    const asStored: unknown = JSON.parse(JSON.stringify({ ...described, to: submission.to ?? to, facts, traceparent }))
    if (isDeepStrictEqual(first.submission, asStored)) return first
    return yield* keyConflict(`the request ${first.id}, whose body was different`)
  })

  const submit: Intake["submit"] = Effect.fnUntraced(function* (submission, requester) {
    const key = submission.idempotencyKey
    const enter = admit(
      submission,
      (attending) => Effect.flatMap(traced(submission), (sent) => village.submit(sent, attending)),
      requester,
    )
    if (key === undefined) return yield* enter
    // A repeat adds no work, so it is answered even when the daemon is full.
    const first = yield* Effect.andThen(ensureInPlace, firstWith(key, submission))
    if (first) return village.find(first.id)
    // Another call with this key may get in between.
    return yield* Effect.tap(enter, () => firstWith(key, submission))
  })

  return {
    submit,
    outcome: (accepted) =>
      Effect.raceFirst(
        Effect.orElseSucceed(accepted.endedOrWaiting, () => undefined),
        closed,
      ),
    run: (submission, requester) =>
      Effect.raceFirst(
        admit(
          submission,
          (attending) => Effect.flatMap(traced(submission), (sent) => village.run(sent, attending)),
          requester,
        ),
        Effect.flatMap(closed, cutShort),
      ),
    ensureOpen,
    drain: Effect.fnUntraced(function* (graceSecs) {
      open = false
      if (village.cluster) yield* village.cluster.retire
      const isEmpty = Effect.sync(() => village.running() + entering === 0)
      yield* Effect.timeoutOption(pollUntil(isEmpty), graceSecs * 1000)
      yield* Deferred.succeed(over, undefined)
    }),
  }
}
