// Ending a request whose writes the journal has refused. Whatever its caller is told must stay true, so it hears
// `failed` only when no process can resume the request any more, and otherwise that it is unfinished.
import * as fs from "node:fs"
import * as path from "node:path"
import { Tally } from "@village/core/delivery/tally"
import type { EventRecord } from "@village/core/events/event"
import { errorMessage } from "@village/core/problems/error-message"
import type { RequestResult } from "@village/core/requests/result"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { type Database, JournalError, NOBODY } from "./database.ts"
import { schemas } from "./decoding.ts"
import { addNotice, UNADDRESSED } from "./notices.ts"
import type { StoredRequest } from "./requests.ts"
import { commit, directly, write } from "./sql.ts"
import { type EventsRow, recordsOf } from "./steps.ts"
import { pack, queryPacked } from "./texts.ts"

type Named = Pick<StoredRequest, "id" | "conversation">

export interface Unstored {
  /** Fails the request if that can be made to last, and gives what its caller may be told. */
  readonly fail: (request: StoredRequest, failed: RequestResult) => Effect.Effect<RequestResult>
  /** The result of a request that has failed, though the database has had no room to say so. */
  readonly failureOf: (request: Named) => RequestResult | undefined
  /** Puts all such results into the database, whichever process left them. */
  readonly storeFailures: Effect.Effect<void, JournalError>
}

const NO_ROOM = "The journal could not be written while it ran, as on a full disk."
const RETRY_MS = 500
const UNFINISHED = "id = ? AND result IS NULL"

/** One empty file for each request that has failed. A mark that cannot be removed is harmless. */
function marksIn(folder: string) {
  const fileOf = (id: string): string => path.join(folder, id)
  const succeeds = (change: () => void): boolean => Result.isSuccess(Result.try(change))
  return {
    add: (id: string) => succeeds(() => fs.writeFileSync(fileOf(id), "", { flush: true })),
    remove: (id: string) => succeeds(() => fs.rmSync(fileOf(id))),
    has: (id: string) => fs.existsSync(fileOf(id)),
    list: Effect.try({
      try: () => (fs.existsSync(folder) ? fs.readdirSync(folder) : []),
      catch: (error) => new JournalError({ message: errorMessage(error) }),
    }),
  }
}

/** For when the process that knew more is not this one. */
export function failedResult(
  { id, conversation }: Named,
  error: string,
  events: ReadonlyArray<EventRecord> = [],
): RequestResult {
  const tally = new Tally()
  for (const event of events) tally.add(event)
  const { routes, partial, truncated, usage } = tally
  return { request: id, conversation, status: "failed", answer: "", error, routes, partial, truncated, usage }
}

function unfinished({ id, origin }: StoredRequest, failed: RequestResult): RequestResult {
  const next = origin === "daemon" ? "a daemon resumes it" : `\`village resume ${id}\` goes on with it`
  const error = `${failed.error} The request has not ended: once the journal is back, ${next}.`
  return { ...failed, status: "running", error }
}

export const keepUnstored = Effect.fnUntraced(function* (
  database: Database,
): Effect.fn.Return<Unstored, never, Scope.Scope> {
  const { query, owner, file } = database
  const store = directly(database)
  const storeResult = (result: RequestResult, where: string, ...params: Array<string>) =>
    commit(store, (writer) => {
      const packed = pack(writer, { request: result.request, ifStored: true }, result)
      write(writer, `UPDATE requests SET result = ? WHERE ${where}`, [packed, ...params])
      addNotice(writer, { receiver: UNADDRESSED, request: result.request, item: null, time: Date.now() })
    })
  /** What this process's callers were told, by request, until the database agrees. */
  const told = new Map<string, RequestResult>()
  const marks = file && marksIn(file.failedFolder)

  const storeFailure = Effect.fnUntraced(function* (id: string) {
    for (const request of yield* query<Named>(`SELECT id, conversation FROM requests WHERE ${UNFINISHED}`, [id])) {
      const rows = yield* query<EventsRow>("SELECT * FROM events WHERE request = ? ORDER BY seq", [id])
      const result = told.get(id) ?? failedResult(request, NO_ROOM, rows.flatMap(recordsOf))
      yield* storeResult(result, UNFINISHED, id)
    }
    marks?.remove(id)
  })
  const storeFailures = marks
    ? Effect.flatMap(marks.list, (ids) => Effect.forEach(ids, storeFailure, { discard: true }))
    : Effect.void

  const catchUp = Effect.gen(function* () {
    for (const [id, result] of told) {
      if (result.status === "failed") {
        // Another process may have stored the failure first, without its reason or all that it cost.
        yield* storeResult(result, "id = ?", id)
        marks?.remove(id)
      } else yield* query(`UPDATE requests SET owner = ? WHERE ${UNFINISHED} AND owner = ?`, [NOBODY, id, owner])
      told.delete(id)
    }
  })

  let retry: NodeJS.Timeout | undefined
  let closed = false
  function catchUpSoon(): void {
    if (closed || retry || told.size === 0) return
    retry = setTimeout(async () => {
      await Effect.runPromiseExit(catchUp)
      retry = undefined
      catchUpSoon()
    }, RETRY_MS).unref()
  }
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      closed = true
      clearTimeout(retry)
    }),
  )

  const fail: Unstored["fail"] = Effect.fnUntraced(function* (request, failed) {
    const { id } = request
    yield* Effect.ignore(storeResult(failed, `${UNFINISHED} AND owner = ?`, id, request.owner))
    // A commit that seemed to fail may have been made, so only what is read back counts.
    const [row] = yield* Effect.orElseSucceed(
      queryPacked<{ owner: string; result: unknown }>(
        store,
        ["result"],
        "SELECT owner, result FROM requests WHERE id = ?",
        [id],
      ),
      () => [{ owner: request.owner, result: null }],
    )
    if (!row) return failed
    if (row.result !== null) return Result.getOrElse((yield* schemas).decodeResult(row.result), () => failed)
    const result = row.owner === request.owner && marks?.add(id) ? failed : unfinished(request, failed)
    told.set(id, result)
    catchUpSoon()
    return result
  })

  const failureOf: Unstored["failureOf"] = (request) =>
    marks?.has(request.id) ? (told.get(request.id) ?? failedResult(request, NO_ROOM)) : undefined

  yield* Effect.ignore(storeFailures)
  return { fail, failureOf, storeFailures }
})
