import type { Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import { readEvents } from "@village/store/journal/steps"
import { itemsOf } from "@village/store/journal/waits"
import * as Effect from "effect/Effect"
import type { RequestSummary } from "./bodies.ts"

/** A request that has come to no servant yet has had fewer events than this. */
const OPENING_EVENTS = 64

/** Why an unfinished request is not getting on, if it is not. */
export const whyHeld = Effect.fnUntraced(function* (
  store: Store,
  { judges }: Workspace,
  { id, submission, result }: StoredRequest,
): Effect.fn.Return<RequestSummary["held"], JournalError> {
  if (result) return undefined
  if ((yield* itemsOf(store, id)).length > 0) return "waiting"
  const events = yield* readEvents(store, id, { limit: OPENING_EVENTS })
  if (events.length === OPENING_EVENTS || events.some(({ event }) => event === "turn start")) return undefined
  // A judge takes a message at once, and a servant only when it is free.
  const routed = events.findLast((record) => record.event === "judge" || record.event === "judge fanout")
  return (routed?.to ?? [submission.to]).some((to) => !judges.has(to)) ? "queued" : undefined
})
