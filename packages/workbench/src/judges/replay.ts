// A judge's past calls, out of the journal.
import type { Decision } from "@village/core/decision/decision-model"
import type { Questions } from "@village/core/decision/question"
import { judgePath } from "@village/core/judges/judge"
import { parseJudgeFile } from "@village/core/judges/parse"
import { Replay, type ReplayReport } from "../scoring/replay.ts"
import type { Route } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { readWorkspace } from "@village/store/journal/requests"
import type { Bench } from "./bench.ts"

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

/** Runs the stored answers of every decided call through the file on the bench. No model is called. */
export const replayJudge = Effect.fnUntraced(function* (
  { id, file }: Bench,
  store: Store,
): Effect.fn.Return<ReplayReport, JournalError> {
  const replay = new Replay(file)
  // Each request keeps the workspace that it saw, and so the words in which its questions were put.
  const wordings = new Map<string, Questions>()
  const wordingIn = Effect.fnUntraced(function* (digest: string) {
    const then = parseJudgeFile(judgePath(id), (yield* readWorkspace(store, digest))[judgePath(id)] ?? "")
    const questions: Questions = Result.isSuccess(then) ? then.success.questions : new Map()
    wordings.set(digest, questions)
    return questions
  })

  const [range] = yield* store.query<{ first: number | null; last: number | null }>(
    "SELECT (SELECT min(n) FROM requests) AS first, (SELECT max(n) FROM requests) AS last",
  )
  for (let after = (range?.first ?? 1) - 1; after < (range?.last ?? 0); after += REQUESTS_A_PAGE) {
    type Row = Record<"request" | "workspace" | "route" | "decision", string>
    for (const row of yield* store.query<Row>(CALLS, [after, after + REQUESTS_A_PAGE, `%"judge":"${id}"%`])) {
      const { judge, outcome, to } = JSON.parse(row.route) as Route
      if (judge !== id || outcome === "undecided") continue
      const { answers } = JSON.parse(row.decision) as Extract<Decision, { decided: true }>
      const questions = wordings.get(row.workspace) ?? (yield* wordingIn(row.workspace))
      replay.add({ request: row.request, questions, answers, to })
    }
  }
  return replay.report()
})
