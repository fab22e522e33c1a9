// A judge's past calls, read from the steps of all requests.
import type { Decision } from "@village/core/decision/decision-model"
import type { Route } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { JournalError } from "./database.ts"
import { schemas } from "./decoding.ts"
import type { Store } from "./journal.ts"
import { query } from "./sql.ts"
import { queryPacked } from "./texts.ts"

type Decided = Extract<Decision, { decided: true }>

export interface DecidedCall extends Pick<Decided, "answers">, Pick<Route, "to"> {
  readonly request: string
  /** The digest of the workspace that the request saw. */
  readonly workspace: string
}

interface Row extends Pick<DecidedCall, "request" | "workspace"> {
  readonly route: unknown
  readonly decision: unknown
}

// Small enough that a page's rows are garbage before the collector has to move them.
const REQUESTS_A_PAGE = 500

// CROSS JOIN holds SQLite to this order of tables, and LIKE spares parsing the calls of other judges.
// A decision is stored just before its route, so looking back from there finds it at once.
const CALLS = `
  SELECT r.id AS request, r.workspace, route.value AS route, (
    SELECT value FROM steps
    WHERE request = r.id AND seq < route.seq AND kind = 'decision' AND step = route.step ORDER BY seq DESC LIMIT 1
  ) AS decision
  FROM requests r CROSS JOIN steps route
  WHERE r.n > ? AND r.n <= ? AND route.request = r.id AND route.kind = 'route' AND route.value LIKE ?
  ORDER BY r.n`

/** Hands over every decided call of the judge, oldest first. */
export const forEachPageOfCalls = Effect.fnUntraced(function* (
  store: Store,
  id: string,
  use: (calls: ReadonlyArray<DecidedCall>) => Effect.Effect<void, JournalError>,
): Effect.fn.Return<void, JournalError> {
  const { decodeStep } = yield* schemas
  const [range] = yield* query<{ first: number | null; last: number | null }>(
    store,
    "SELECT (SELECT min(n) FROM requests) AS first, (SELECT max(n) FROM requests) AS last",
  )
  for (let after = (range?.first ?? 1) - 1; after < (range?.last ?? 0); after += REQUESTS_A_PAGE) {
    const params = [after, after + REQUESTS_A_PAGE, `%judge":"${id}%`]
    const rows = yield* queryPacked<Row>(store, ["route", "decision"], CALLS, params)
    const calls = rows.flatMap(({ request, workspace, ...row }) => {
      const route = Result.getOrUndefined(decodeStep("route", row.route))
      const decision = Result.getOrUndefined(decodeStep("decision", row.decision))
      return route?.judge === id && decision?.decided
        ? [{ request, workspace, answers: decision.answers, to: route.to }]
        : []
    })
    yield* use(calls)
  }
})
