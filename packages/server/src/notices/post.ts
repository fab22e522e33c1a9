// One attempt at one notice.
import type { Http, HttpHead } from "@village/core/http/http"
import { retryAfterMs } from "@village/core/http/retry"
import { itemFor, resultFor } from "@village/core/requests/for-caller"
import type { Environment } from "@village/core/world/environment"
import type { Receiver } from "@village/core/world/world"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { Notice } from "@village/store/journal/notices"
import { findRequest } from "@village/store/journal/requests"
import { findWait, itemOf } from "@village/store/journal/waits"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { signatureOf, signingKeyIn } from "../signatures/standard-webhooks.ts"

/** Why a notice has not arrived. `reason` is stored, so it has nothing that the receiver wrote. */
export interface Miss {
  readonly reason: string
  readonly retryAfterMs?: number | undefined
  /** The receiver wants no further attempt. */
  readonly isFinal?: boolean
}

/** The least that Standard Webhooks recommends. */
const TIMEOUT_SECS = 15
const GONE = 410

/** Undefined once its request has been deleted. */
export const bodyOf = Effect.fnUntraced(function* (
  store: Store,
  { request, item, time }: Notice,
  { caller }: Receiver,
): Effect.fn.Return<string | undefined, JournalError> {
  const body = (type: string, data: object) => JSON.stringify({ type, timestamp: new Date(time).toISOString(), data })
  if (item === null) {
    const result = (yield* findRequest(store, request))?.result
    return result && body("request.ended", resultFor(caller, result))
  }
  const wait = yield* findWait(store, item)
  return wait && body("request.waiting", caller === undefined ? itemOf(wait) : itemFor(caller, itemOf(wait)))
})

/** Gives nothing if the notice has arrived. */
export const post = Effect.fnUntraced(function* (
  http: Http,
  env: Environment,
  { url, secretEnv }: Receiver,
  id: string,
  body: string,
): Effect.fn.Return<Miss | undefined> {
  const key = signingKeyIn(env, secretEnv)
  if (Result.isFailure(key)) return { reason: key.failure.message }
  const timestamp = String(Math.floor((yield* Clock.currentTimeMillis) / 1000))
  const headers = {
    "content-type": "application/json",
    "user-agent": "village",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatureOf(key.success, id, timestamp, body),
  }
  // Only the status counts, whatever becomes of the rest of the response.
  let head: HttpHead | undefined
  function stream(received: HttpHead) {
    head = received
    return () => "enough" as const
  }
  const trouble = yield* http.post({ url: new URL(url), headers, body, stream }).pipe(
    Effect.match({ onSuccess: ({ status }) => `HTTP ${status}`, onFailure: ({ code }) => code }),
    Effect.timeoutOrElse({
      duration: TIMEOUT_SECS * 1000,
      orElse: () => Effect.succeed(`no answer in ${TIMEOUT_SECS} s`),
    }),
  )
  if (!head) return { reason: trouble }
  if (head.status < 300) return undefined
  const now = yield* Clock.currentTimeMillis
  return { reason: `HTTP ${head.status}`, retryAfterMs: retryAfterMs(head, now), isFinal: head.status === GONE }
})
