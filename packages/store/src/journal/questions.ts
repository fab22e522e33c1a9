// The approvals that attended requests are waiting for. They are in the journal, so that any process can answer.
import { hash } from "node:crypto"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import type { ApprovalRequest } from "@village/core/requests/approval"
import { query, type Table } from "./sql.ts"

export const questionsTable: Table = {
  name: "questions",
  create: `
    CREATE TABLE questions (
      id TEXT PRIMARY KEY, request TEXT NOT NULL, time BIGINT NOT NULL, asked TEXT NOT NULL, answer TEXT
    );`,
  deletedWith: { request: "request = ?" },
}

type Answer = "once" | "always" | "no"

export interface WaitingApproval extends ApprovalRequest {
  readonly id: string
  readonly status: "waiting"
  readonly time: number
}

const LOOK_MS = 100

/** Puts the question, tells `onAsked` its id, and waits. A request that is resumed asks under the same id. */
export const awaitAnswer = Effect.fnUntraced(function* (
  store: Store,
  asked: ApprovalRequest,
  step: string,
  onAsked: (id: string) => void,
): Effect.fn.Return<Answer, JournalError> {
  const id = hash("sha256", `${asked.request} ${step}`).slice(0, 16)
  const row = [id, asked.request, yield* Clock.currentTimeMillis, JSON.stringify(asked)]
  return yield* Effect.gen(function* () {
    yield* query(store, "INSERT INTO questions VALUES (?, ?, ?, ?, NULL) ON CONFLICT DO NOTHING", row)
    onAsked(id)
    for (;;) {
      const [found] = yield* query<{ answer: Answer | null }>(store, "SELECT answer FROM questions WHERE id = ?", [id])
      if (found?.answer) return found.answer
      yield* Effect.sleep(LOOK_MS)
    }
  }).pipe(Effect.ensuring(Effect.ignore(query(store, "DELETE FROM questions WHERE id = ?", [id]))))
})

const OPEN = "answer IS NULL AND EXISTS (SELECT 1 FROM requests WHERE id = questions.request AND result IS NULL)"

/** Oldest first. */
export const listQuestions = (store: Store): Effect.Effect<ReadonlyArray<WaitingApproval>, JournalError> =>
  Effect.map(
    query<{ id: string; time: number; asked: string }>(
      store,
      `SELECT id, time, asked FROM questions WHERE ${OPEN} ORDER BY time, id`,
    ),
    (rows) =>
      rows.map(({ id, time, asked }) => ({
        id,
        status: "waiting",
        ...(JSON.parse(asked) as ApprovalRequest),
        time: Number(time),
      })),
  )

/** Whether the question was still open. Only its first answer counts. */
export const answerQuestion = (store: Store, id: string, answer: Answer): Effect.Effect<boolean, JournalError> =>
  Effect.map(
    query(store, `UPDATE questions SET answer = ? WHERE id = ? AND ${OPEN} RETURNING id`, [answer, id]),
    (rows) => rows.length > 0,
  )
