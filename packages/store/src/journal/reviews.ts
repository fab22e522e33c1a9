import type { ReviewRecord } from "@village/core/assessment/review-record"
import { closed } from "@village/core/assessment/review-status"
import type * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { JournalError } from "./database.ts"
import { withSchemas } from "./decoding.ts"
import type { Store } from "./journal.ts"
import { queryPacked } from "./texts.ts"

export interface StoredReview extends ReviewRecord {
  readonly request: string
}

const LATEST = "SELECT value FROM steps WHERE request = id AND kind = 'review' ORDER BY seq DESC LIMIT 1"

/** Each as it now stands, the newest first. */
export const latestReviews = (
  store: Store,
  limit: number,
  request?: string,
): Effect.Effect<ReadonlyArray<StoredReview>, JournalError> =>
  queryPacked<{ id: string; review: unknown; ended: number | boolean }>(
    store,
    ["review"],
    `SELECT id, (${LATEST}) AS review, result IS NOT NULL AS ended FROM requests
       WHERE EXISTS (${LATEST}) ${request === undefined ? "" : "AND id = ?"} ORDER BY n DESC LIMIT ?`,
    request === undefined ? [limit] : [request, limit],
  ).pipe(
    withSchemas((rows, { decodeStep }) =>
      rows.flatMap(({ id, review, ended }) => {
        const record = Result.getOrUndefined(decodeStep("review", review))
        return record ? [{ request: id, ...(ended ? closed(record) : record) }] : []
      }),
    ),
  )
