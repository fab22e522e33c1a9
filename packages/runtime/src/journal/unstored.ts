// Ending a request whose writes the journal has refused. Whatever its caller is told must stay true, so it hears
// `failed` only when no process can resume the request any more, and otherwise that it is unfinished.
import * as fs from "node:fs"
import * as path from "node:path"
import type { EventRecord } from "@village/core/events/event"
import type { RequestResult } from "@village/core/requests/result"
import { Tally } from "@village/core/requests/tally"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type { Database, JournalError } from "./database.ts"
import type { StoredRequest } from "./requests.ts"
import { recordsOf } from "./steps.ts"

type Named = Pick<StoredRequest, "id" | "conversation">

export interface Unstored {
  /** Fails the request if that can be made to last, and gives what its caller may be told. */
  readonly fail: (request: StoredRequest, failed: RequestResult) => Effect.Effect<RequestResult>
  /** The result of a request that has failed, though the database has had no room to say so. */
  readonly failureOf: (request: Named) => RequestResult | undefined
  /** Puts all such results into the database, whichever process left them. */
  readonly storeFailures: Effect.Effect<void, JournalError>
}

const RETRY_MS = 500
/** No process has this name, so its requests are resumed like those of one that has died. */
const NOBODY = "nobody"
const UNFINISHED = "id = ? AND result IS NULL"

/** For when the process that knew more is not this one. */
function failedForLackOfRoom({ id, conversation }: Named, events: ReadonlyArray<EventRecord> = []): RequestResult {
  const tally = new Tally()
  for (const event of events) tally.add(event)
  const { routes, partial, truncated, usage } = tally
  const error = "The journal could not be written while it ran, as on a full disk."
  return { request: id, conversation, status: "failed", answer: "", error, routes, partial, truncated, usage }
}

function unfinished({ id, origin }: StoredRequest, failed: RequestResult): RequestResult {
  const next = origin === "daemon" ? "a daemon resumes it" : `\`village resume ${id}\` goes on with it`
  const error = `${failed.error} The request has not ended: once the journal is back, ${next}.`
  return { ...failed, status: "running", error }
}

export const keepUnstored = Effect.fnUntraced(function* ({
  query,
  owner,
  file,
}: Database): Effect.fn.Return<Unstored, never, Scope.Scope> {
  /** What this process's callers were told, by request, until the database agrees. */
  const told = new Map<string, RequestResult>()
  const markOf = (id: string): string | undefined => file && path.join(file.failedFolder, id)
  const marked = (): ReadonlyArray<string> =>
    file && fs.existsSync(file.failedFolder) ? fs.readdirSync(file.failedFolder) : []

  function mark(id: string): boolean {
    const name = markOf(id)
    return name !== undefined && Result.isSuccess(Result.try(() => fs.writeFileSync(name, "", { flush: true })))
  }

  function unmark(id: string): void {
    const name = markOf(id)
    if (name) fs.rmSync(name, { force: true })
  }

  const storeFailure = Effect.fnUntraced(function* (id: string) {
    for (const request of yield* query<Named>(`SELECT id, conversation FROM requests WHERE ${UNFINISHED}`, [id])) {
      const rows = yield* query<{ lines: string }>("SELECT lines FROM events WHERE request = ? ORDER BY seq", [id])
      const result = told.get(id) ?? failedForLackOfRoom(request, rows.flatMap(recordsOf))
      yield* query(`UPDATE requests SET result = ? WHERE ${UNFINISHED}`, [JSON.stringify(result), id])
    }
    unmark(id)
  })
  const storeFailures = Effect.suspend(() => Effect.forEach(marked(), storeFailure, { discard: true }))

  const catchUp = Effect.gen(function* () {
    for (const [id, result] of told) {
      if (result.status === "failed") {
        // Another process may have stored the failure first, without its reason or all that it cost.
        yield* query("UPDATE requests SET result = ? WHERE id = ?", [JSON.stringify(result), id])
        unmark(id)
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
    const params = [JSON.stringify(failed), id, request.owner]
    yield* Effect.ignore(query(`UPDATE requests SET result = ? WHERE ${UNFINISHED} AND owner = ?`, params))
    // A commit that seemed to fail may have been made, so only what is read back counts.
    const [row] = yield* Effect.orElseSucceed(
      query<{ owner: string; result: string | null }>("SELECT owner, result FROM requests WHERE id = ?", [id]),
      () => [{ owner: request.owner, result: null }],
    )
    if (!row) return failed
    if (row.result !== null) return JSON.parse(row.result) as RequestResult
    const result = row.owner === request.owner && mark(id) ? failed : unfinished(request, failed)
    told.set(id, result)
    catchUpSoon()
    return result
  })

  function failureOf(request: Named): RequestResult | undefined {
    const name = markOf(request.id)
    return name && fs.existsSync(name) ? (told.get(request.id) ?? failedForLackOfRoom(request)) : undefined
  }

  yield* Effect.ignore(storeFailures)
  return { fail, failureOf, storeFailures }
})
