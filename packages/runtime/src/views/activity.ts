// What is going on at this moment. It is read from the journal, so the work of other processes shows too.
import { hash } from "node:crypto"
import type { EventRecord } from "@village/core/events/event"
import { limits } from "@village/core/limits"
import { timelineOf } from "@village/core/trace/timeline"
import { traceOf } from "@village/core/trace/trace"
import { WORK_EVENTS, workingIn } from "@village/core/trace/working"
import type { Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import { listQuestions } from "../approvals/questions.ts"
import type { Activity } from "../daemon/bodies.ts"
import type { JournalError } from "../journal/database.ts"
import type { Journal } from "../journal/journal.ts"

const UNFINISHED = `SELECT id, owner FROM requests WHERE n IN (SELECT n FROM requests WHERE result IS NULL)
  ORDER BY n LIMIT ${limits.watchedRequests}`
const EVENTS = `SELECT record FROM events WHERE request = ? AND name IN ('${WORK_EVENTS.join("', '")}') ORDER BY seq`

const revisionOf = Function.memoize(({ files }: Workspace) => hash("sha256", JSON.stringify(files)).slice(0, 16))

const readWorking = Effect.fnUntraced(function* (
  journal: Journal,
  request: string,
): Effect.fn.Return<Activity["working"], JournalError> {
  const rows = yield* journal.query<{ record: string }>(EVENTS, [request])
  const trace = traceOf(rows.map(({ record }) => JSON.parse(record) as EventRecord))
  return workingIn(trace ? timelineOf(trace) : []).map((working) => ({ request, ...working }))
})

export const readActivity = Effect.fnUntraced(function* (
  journal: Journal,
  workspace: Workspace,
): Effect.fn.Return<Activity, JournalError> {
  const [newest] = yield* journal.query<{ id: string }>("SELECT id FROM requests ORDER BY id DESC LIMIT 1")
  const unfinished = yield* journal.query<{ id: string; owner: string }>(UNFINISHED)
  // A request whose process has died is unfinished, but nobody is working on it.
  const alive = yield* Effect.filter(new Set(unfinished.map(({ owner }) => owner)), journal.isAlive)
  const running = unfinished.filter(({ owner }) => alive.includes(owner)).map(({ id }) => id)
  return {
    revision: revisionOf(workspace),
    latest: newest?.id,
    running,
    working: (yield* Effect.forEach(running, (request) => readWorking(journal, request))).flat(),
    approvals: (yield* listQuestions(journal)).map(({ id }) => id),
  }
})
