// Storing a request for the first time.
import type { NewFile } from "@village/core/chat/attachment"
import * as Effect from "effect/Effect"
import { JournalError, type Param } from "./database.ts"
import type { Store } from "./journal.ts"
import { AWAKE, type StoredRequest } from "./requests.ts"
import { commit, marks, query, statementsOf, write, type Writing } from "./sql.ts"
import { type StoredStep, writeStepIfStored } from "./steps.ts"
import { pack, writeFiles } from "./texts.ts"

const COLUMNS = "id, conversation, created, origin, owner, workspace, idempotency_key, caller, customer, submitted"
const INSERT = `INSERT INTO requests (${COLUMNS}) VALUES (${marks(10)})`
const INSERT_IF_ROOM = `INSERT INTO requests (${COLUMNS}) SELECT ${marks(10)}
  WHERE (SELECT count(*) FROM requests WHERE caller = ? AND ${AWAKE}) < ?`

function columnsOf(request: StoredRequest, submitted: string): Array<Param> {
  const { id, conversation, created, origin, owner, workspace, submission } = request
  const { idempotencyKey = null, caller = null, customer = null } = submission
  return [id, conversation, created, origin, owner, workspace, idempotencyKey, caller, customer, submitted]
}

/** A request that is yet to be stored, with the bytes of the files that its submission describes. */
export interface NewRequest {
  readonly stored: StoredRequest
  readonly files?: ReadonlyArray<NewFile> | undefined
  /** How many of its caller's requests may be unfinished and awake, with this one. */
  readonly maxRequests?: number | undefined
}

/** A request was not stored, because its caller had `maxRequests` already. */
export class CallerIsFull extends JournalError {}

export function writeRequest(writer: Writing, request: StoredRequest, files?: NewRequest["files"]): void {
  writeFiles(writer, { request: request.id }, files)
  write(writer, INSERT, columnsOf(request, pack(writer, { request: request.id }, request.submission)))
}

/** Stores a request as one that sleeps and is due to wake, unless it is stored already. Its owner will start it. */
export function writeDueRequest(writer: Writing, request: StoredRequest): void {
  const sql = `INSERT INTO requests (${COLUMNS}, wakes) VALUES (${marks(11)}) ON CONFLICT DO NOTHING`
  write(writer, sql, [...columnsOf(request, pack(writer, { request: request.id }, request.submission)), 0])
}

export const storeRequest = (store: Store, { stored, files }: NewRequest): Effect.Effect<string, JournalError> =>
  Effect.as(
    commit(store, (writer) => writeRequest(writer, stored, files)),
    stored.id,
  )

/** Whether it takes `storeIfAllowed`, and so cannot begin until the journal has answered. */
export const mayBeTurnedAway = ({ stored, maxRequests }: NewRequest): boolean =>
  stored.submission.idempotencyKey !== undefined || maxRequests !== undefined

/**
 * Stores a request unless another has its idempotency key or its caller is full, and gives the id of whichever request
 * has the key now. The `steps` that it begins with commit together with it, so that no crash leaves it without them.
 */
export const storeIfAllowed = Effect.fnUntraced(function* (
  store: Store,
  { stored: request, files, maxRequests }: NewRequest,
  steps: ReadonlyArray<StoredStep> = [],
): Effect.fn.Return<string, JournalError> {
  const { idempotencyKey: key, caller = null } = request.submission
  const holder = { request: request.id, ifStored: true }
  let submitted = ""
  // These come after the request's row, since they look for it.
  const texts = statementsOf((writer) => void (submitted = pack(writer, holder, request.submission)))
  const columns = columnsOf(request, submitted)
  yield* commit(store, (writer) => {
    if (maxRequests === undefined) write(writer, `${INSERT} ON CONFLICT DO NOTHING`, columns)
    else write(writer, `${INSERT_IF_ROOM} ON CONFLICT DO NOTHING`, [...columns, caller, maxRequests])
    for (const { sql, params } of texts) write(writer, sql, params)
    writeFiles(writer, holder, files)
    for (const step of steps) writeStepIfStored(writer, request.id, step)
  })
  const where = key === undefined ? "id = ?" : "idempotency_key = ?"
  const [first] = yield* query<{ id: string }>(store, `SELECT id FROM requests WHERE ${where}`, [key ?? request.id])
  if (first || maxRequests === undefined) return first?.id ?? request.id
  const message = `\`${caller}\` has ${maxRequests} unfinished, which is its maxRequests. Try again shortly.`
  return yield* new CallerIsFull({ message })
})
