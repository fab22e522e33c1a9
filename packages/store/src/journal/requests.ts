// The journal's record of requests: what was asked, who runs it, and how it ended.
import { hash } from "node:crypto"
import { type Invalid, invalid } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { WorkspaceFiles } from "@village/core/workspace/workspace"
import * as Effect from "effect/Effect"
import type { JournalError, Param } from "./database.ts"
import type { Store, Writer } from "./journal.ts"
import type { StoredStep } from "./steps.ts"

/** A daemon resumes its own kind by itself. The others wait for `village resume`. */
export type Origin = "daemon" | "direct"

export interface StoredRequest {
  readonly id: string
  readonly conversation: string
  readonly created: number
  readonly origin: Origin
  readonly owner: string
  /** The digest of the workspace as the request first saw it. */
  readonly workspace: string
  readonly submission: Submission & { readonly to: string }
  readonly result?: RequestResult | undefined
}

type Row = Omit<StoredRequest, "submission" | "result"> & { submission: string; result: string | null }

/** `where` is SQL, and may end with an order and a limit. */
export const findRequests = (
  store: Store,
  where: string,
  params: ReadonlyArray<Param> = [],
): Effect.Effect<ReadonlyArray<StoredRequest>, JournalError> =>
  store
    .query<Row>(
      `SELECT id, conversation, created, origin, owner, workspace, submission, result FROM requests WHERE ${where}`,
      params,
    )
    .pipe(
      Effect.map((rows) =>
        rows.map((row) => ({
          ...row,
          submission: JSON.parse(row.submission) as StoredRequest["submission"],
          result: row.result === null ? store.unstored.failureOf(row) : (JSON.parse(row.result) as RequestResult),
        })),
      ),
    )

export const findRequest = (store: Store, id: string): Effect.Effect<StoredRequest | undefined, JournalError> =>
  Effect.map(findRequests(store, "id = ?", [id]), ([found]) => found)

export const noSuchRequest = (id: string): Invalid =>
  invalid(`there is no request \`${id}\``, "`village logs` shows each request's id.")

const INSERT = `INSERT INTO requests (id, conversation, created, origin, owner, workspace, idempotency_key, submission)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`

function columnsOf({ id, conversation, created, origin, owner, workspace, submission }: StoredRequest): Array<Param> {
  return [
    id,
    conversation,
    created,
    origin,
    owner,
    workspace,
    submission.idempotencyKey ?? null,
    JSON.stringify(submission),
  ]
}

export function writeRequest(writer: Writer, request: StoredRequest): void {
  writer.write(INSERT, columnsOf(request))
}

export const storeRequest = (store: Store, request: StoredRequest): Effect.Effect<string, JournalError> =>
  Effect.as(store.query(INSERT, columnsOf(request)), request.id)

/** Stores a request unless another has its idempotency key, and gives the id of whichever has it now. */
export const storeKeyed = (store: Store, request: StoredRequest, key: string): Effect.Effect<string, JournalError> =>
  store.query(`${INSERT} ON CONFLICT DO NOTHING`, columnsOf(request)).pipe(
    Effect.andThen(store.query<{ id: string }>("SELECT id FROM requests WHERE idempotency_key = ?", [key])),
    Effect.map(([first]) => first?.id ?? request.id),
  )

/** As `storeKeyed`, with steps that it begins with. They commit together, so that no crash leaves it without them. */
export function storeWithSteps(
  store: Store,
  request: StoredRequest,
  key: string,
  steps: ReadonlyArray<StoredStep>,
): Effect.Effect<string, JournalError> {
  const { write, flush } = store.writer()
  write(`${INSERT} ON CONFLICT DO NOTHING`, columnsOf(request))
  for (const { seq, step, kind, value } of steps) {
    const sql = "INSERT INTO entries SELECT id, CAST(? AS INTEGER), ?, ?, ? FROM requests WHERE id = ?"
    write(sql, [seq, step, kind, JSON.stringify(value), request.id])
  }
  return Effect.andThen(flush, storeKeyed(store, request, key))
}

/** Only a request's owner ends it, and only once. */
export function writeResult(writer: Writer, owner: string, result: RequestResult): void {
  const sql = "UPDATE requests SET result = ? WHERE id = ? AND owner = ? AND result IS NULL"
  writer.write(sql, [JSON.stringify(result), result.request, owner])
}

/**
 * Takes a conversation's unfinished requests from their owners, unless another process got there first. They go to the
 * back of the line together, behind any live process that has come to the conversation since.
 */
export const takeOver = (
  store: Store,
  conversation: string,
  owners: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<string>, JournalError> =>
  store
    .query<{ id: string }>(
      `UPDATE requests SET owner = ?, n = n + 1 + (SELECT max(n) FROM requests)
         - (SELECT min(n) FROM requests WHERE conversation = ? AND result IS NULL)
       WHERE conversation = ? AND owner IN (${owners.map(() => "?").join()}) AND result IS NULL RETURNING id`,
      [store.owner, conversation, conversation, ...owners],
    )
    .pipe(Effect.map((rows) => rows.map(({ id }) => id).toSorted()))

/** The other processes that have unfinished requests ahead of this one in its conversation. */
export const ownersAhead = (
  store: Store,
  { id, conversation }: StoredRequest,
): Effect.Effect<ReadonlyArray<string>, JournalError> =>
  store
    .query<{ owner: string }>(
      `SELECT DISTINCT owner FROM requests
       WHERE conversation = ? AND result IS NULL AND owner <> ? AND n < (SELECT n FROM requests WHERE id = ?)`,
      [conversation, store.owner, id],
    )
    .pipe(Effect.map((rows) => rows.map(({ owner }) => owner)))

/** How long a process may count on a workspace that it has stored. Another may delete it, or take its memories out. */
export const WORKSPACE_FRESH_MS = 1000

export const digestOf = (json: string): string => hash("sha256", json).slice(0, 32)

/** Stores a workspace's files, unless the same ones are there already, and gives their digest. */
export function storeWorkspace(store: Store, files: WorkspaceFiles, now: number): Effect.Effect<string, JournalError> {
  const json = JSON.stringify(files)
  const digest = digestOf(json)
  return Effect.as(
    store.query(
      `INSERT INTO workspaces VALUES (?, ?, ?) ON CONFLICT (digest)
       DO UPDATE SET stored = excluded.stored, files = excluded.files WHERE workspaces.files <> excluded.files`,
      [digest, now, json],
    ),
    digest,
  )
}

export const readWorkspace = (store: Store, digest: string): Effect.Effect<WorkspaceFiles, JournalError> =>
  store
    .query<{ files: string }>("SELECT files FROM workspaces WHERE digest = ?", [digest])
    .pipe(Effect.map(([row]) => JSON.parse(row?.files ?? "{}") as WorkspaceFiles))
