// The answers that requests are waiting for from a person. They are in the journal, so that any process can give one.
import { hash } from "node:crypto"
import type { ApprovalRequest, PersonsAnswer } from "@village/core/requests/approval"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store } from "./journal.ts"
import { marks, query, type Table, write, type Writing } from "./sql.ts"

export const waitsTable: Table = {
  name: "waits",
  // A row that has an answer stays until its request has stored that answer as a step.
  create: `
    CREATE TABLE waits (
      id TEXT PRIMARY KEY, request TEXT NOT NULL, time BIGINT NOT NULL, asked TEXT NOT NULL, answer TEXT
    );
    CREATE INDEX waits_of_request ON waits (request);
    CREATE INDEX waits_open ON waits (time, id) WHERE answer IS NULL;
    CREATE INDEX waits_answered ON waits (request) WHERE answer IS NOT NULL;`,
  deletedWith: { request: "request = ?" },
}

export interface WaitingApproval extends ApprovalRequest {
  readonly id: string
  readonly status: "waiting"
  readonly time: number
}

/** A request that is resumed asks under the same id. */
export const waitId = (request: string, step: string): string => hash("sha256", `${request} ${step}`).slice(0, 16)

export function addWait(writer: Writing, id: string, asked: ApprovalRequest, time: number): void {
  const row = [id, asked.request, time, JSON.stringify(asked)]
  write(writer, "INSERT INTO waits VALUES (?, ?, ?, ?, NULL) ON CONFLICT DO NOTHING", row)
}

export interface Wait {
  readonly asked: ApprovalRequest
  readonly answer: PersonsAnswer | undefined
}

export const findWait = (store: Store, id: string): Effect.Effect<Wait | undefined, JournalError> =>
  Effect.map(
    query<{ asked: string; answer: PersonsAnswer | null }>(store, "SELECT asked, answer FROM waits WHERE id = ?", [id]),
    ([row]) => row && { asked: JSON.parse(row.asked) as ApprovalRequest, answer: row.answer ?? undefined },
  )

export const removeWait = (writer: Writing, id: string): void => write(writer, "DELETE FROM waits WHERE id = ?", [id])

/** Removes all of a request's but those with the ids `kept`. */
export function removeWaits(writer: Writing, request: string, kept: ReadonlyArray<string> = []): void {
  const others = kept.length > 0 ? `AND id NOT IN (${marks(kept.length)})` : ""
  write(writer, `DELETE FROM waits WHERE request = ? ${others}`, [request, ...kept])
}

const OPEN = "answer IS NULL AND (SELECT result IS NULL FROM requests WHERE id = waits.request)"
const NEWEST = "ORDER BY time DESC, id DESC LIMIT ?"

export interface WaitFilter {
  readonly request?: string | undefined
  /** Only this many, of the newest. */
  readonly last?: number | undefined
}

/** Those that are open, oldest first. */
export const listWaits = (
  store: Store,
  { request, last = Number.MAX_SAFE_INTEGER }: WaitFilter = {},
): Effect.Effect<ReadonlyArray<WaitingApproval>, JournalError> =>
  Effect.map(
    query<{ id: string; time: number; asked: string }>(
      store,
      `SELECT id, time, asked FROM waits WHERE ${request === undefined ? "" : "request = ? AND"} ${OPEN} ${NEWEST}`,
      request === undefined ? [last] : [request, last],
    ),
    (rows) =>
      rows
        .map(({ id, time, asked }): WaitingApproval => ({
          id,
          status: "waiting",
          ...(JSON.parse(asked) as ApprovalRequest),
          time,
        }))
        .reverse(),
  )

/** The ids of the `last` newest that are open, oldest first. */
export const newestWaits = (store: Store, last: number): Effect.Effect<Array<string>, JournalError> =>
  Effect.map(query<{ id: string }>(store, `SELECT id FROM waits WHERE ${OPEN} ${NEWEST}`, [last]), (rows) =>
    rows.map(({ id }) => id).reverse(),
  )

/** Gives the request that waits for it, if it was still open. Only its first answer counts. */
export const answerWait = (
  store: Store,
  id: string,
  answer: PersonsAnswer,
): Effect.Effect<string | undefined, JournalError> =>
  Effect.map(
    query<{ request: string }>(store, `UPDATE waits SET answer = ? WHERE id = ? AND ${OPEN} RETURNING request`, [
      answer,
      id,
    ]),
    ([row]) => row?.request,
  )
