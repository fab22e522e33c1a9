// A conversation's threads, and how far each servant has heard them.
import { entryOfRequest, type ThreadEntry, threadsOf } from "@village/core/delivery/thread"
import type { RequestResult } from "@village/core/requests/result"
import type { QuotedRouting } from "@village/core/requests/thread"
import * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import { hasItsRequest, type StoredRequest } from "./requests.ts"
import { query, type Querying, type Table, write, type Writing } from "./sql.ts"
import { pack, queryPacked } from "./texts.ts"

export const threadsTable: Table = {
  name: "threads",
  // Rows are only ever added, so `n` says how much of a conversation someone has seen. threads names those that the entry
  // is in, each between spaces. entry is packed, so its large texts are those that the request already holds.
  // The request that began an unnamed conversation has a row only if its own would not do, so a lone job writes none.
  create: `
    CREATE TABLE threads (
      conversation TEXT NOT NULL, n BIGINT NOT NULL, request TEXT NOT NULL, threads TEXT NOT NULL, entry TEXT NOT NULL,
      PRIMARY KEY (conversation, n)
    ) WITHOUT ROWID;`,
  // Retention also takes each entry, and its copies in forks, at the age of its request.
  deletedWith: { conversation: "conversation = ?" },
}

export const heardTable: Table = {
  name: "heard",
  // The servant has heard the thread up to the entry n.
  create: `
    CREATE TABLE heard (
      conversation TEXT NOT NULL, agent TEXT NOT NULL, thread TEXT NOT NULL, n BIGINT NOT NULL,
      PRIMARY KEY (conversation, agent, thread)
    ) WITHOUT ROWID;`,
  deletedWith: { conversation: "conversation = ?" },
}

export interface StoredEntry extends ThreadEntry {
  readonly n: number
}

const LAST = "(SELECT coalesce(max(n), 0) FROM threads WHERE conversation = ?)"

/** A copy is one that a fork has of another conversation's entry. It holds its texts itself. */
export function writeEntry(writer: Writing, conversation: string, entry: ThreadEntry, isCopy = false): void {
  const { request, ...rest } = entry
  const packed = pack(writer, { request, fork: isCopy ? conversation : undefined }, rest)
  // Only a process that cancels another's request can race for a number, and the cancel must not fail over that.
  write(writer, `INSERT INTO threads VALUES (?, ${LAST} + 1, ?, ?, ?) ON CONFLICT DO NOTHING`, [
    conversation,
    conversation,
    request,
    ` ${threadsOf(entry).join(" ")} `,
    packed,
  ])
}

type Found = Effect.Effect<ReadonlyArray<StoredEntry>, JournalError>

/** An entry that cannot be read is left out: the conversation is better off without it than stopped. */
const select = (store: Querying, where: string, params: ReadonlyArray<string | number>, chars?: number): Found =>
  Effect.map(
    queryPacked<{ n: number; request: string; entry?: Omit<ThreadEntry, "request"> }>(
      store,
      ["entry"],
      `SELECT n, request, entry FROM threads WHERE conversation = ? ${where}`,
      params,
      chars,
    ),
    (rows) => rows.flatMap(({ n, request, entry }) => (entry ? [{ ...entry, request, n }] : [])),
  )

/** Puts first the entry of the request that began an unnamed conversation, if that has ended and has no row. Its `n` is 0. */
function withOpening(store: Querying, conversation: string, entries: ReadonlyArray<StoredEntry>): Found {
  if (entries.some(({ request, step }) => request === conversation && step === "0")) return Effect.succeed(entries)
  return Effect.map(
    queryPacked<{ submitted?: StoredRequest["submission"]; result?: RequestResult }>(
      store,
      ["submitted", "result"],
      "SELECT submitted, result FROM requests WHERE id = ? AND conversation = id AND result IS NOT NULL",
      [conversation],
    ),
    ([row]) =>
      row?.submitted && row.result?.routes
        ? [{ ...entryOfRequest(row.submitted, row.result), n: 0 }, ...entries]
        : entries,
  )
}

/** A read looks no further back than this many entries, so its cost does not grow with the conversation. */
const REACH = 1000

export interface Wanted {
  /** By thread: the entry after which it is wanted, or -1 for all of it. */
  readonly after: ReadonlyMap<string, number>
  readonly upTo?: number | undefined
  readonly limit: number
  /** Only about this much of each large text is needed. */
  readonly chars?: number
}

/** The latest entries that are in any of some threads, oldest first. */
export const readThreads = Effect.fnUntraced(function* (
  store: Querying,
  conversation: string,
  { after, upTo = Number.MAX_SAFE_INTEGER, limit, chars }: Wanted,
): Effect.fn.Return<ReadonlyArray<StoredEntry>, JournalError> {
  const from = Math.min(...after.values())
  // Unlike LIKE, this is exact on both databases, whatever an id holds.
  const isWanted = Array.from(after, () => "n > ? AND replace(threads, ?, '') <> threads").join(" OR ")
  const newest = yield* select(
    store,
    `AND n > (SELECT CASE WHEN last > ? THEN last ELSE ? END FROM (SELECT ${LAST} - ${REACH} AS last) AS reach)
     AND n <= ? AND (${isWanted}) ORDER BY n DESC LIMIT ?`,
    [conversation, from, from, conversation, upTo, ...[...after].flatMap(([name, n]) => [n, ` ${name} `]), limit],
    chars,
  )
  const entries = newest.toReversed()
  if (from >= 0 || entries.length === limit) return entries
  const all = yield* withOpening(store, conversation, entries)
  return all.filter((entry) => entry.n > 0 || threadsOf(entry).some((name) => after.get(name) === -1))
})

/** More than the judges' calls of any one request that matter to the next. */
const LAST_CALLS = 16

/** What each judge last did in a conversation of one request. A delivery counts before a return. */
export const readRoutings = Effect.fnUntraced(function* (
  store: Querying,
  conversation: string,
): Effect.fn.Return<Array<QuotedRouting>, JournalError> {
  const newest = yield* select(store, `ORDER BY n DESC LIMIT ${LAST_CALLS}`, [conversation], 1)
  const entries = yield* withOpening(store, conversation, newest.toReversed())
  const last = new Map<string, QuotedRouting>()
  for (const { message, routings } of entries.filter(({ status }) => status !== "quoted"))
    for (const routing of routings)
      if (routing.takenBy.length > 0 || !last.has(routing.judge))
        last.set(routing.judge, { ...routing, caller: message.from })
  return [...last.values()]
})

/** Whether anything has been said in a conversation. */
export const hasThreads = (store: Querying, conversation: string): Effect.Effect<boolean, JournalError> =>
  Effect.map(
    query(
      store,
      `SELECT conversation FROM threads WHERE conversation = ?
       UNION ALL SELECT id FROM requests WHERE id = ? AND result IS NOT NULL LIMIT 1`,
      [conversation, conversation],
    ),
    (rows) => rows.length > 0,
  )

interface HeardUpTo {
  readonly agent: string
  readonly thread: string
  readonly n: number
}

/** By thread: the last entry that a servant has heard. */
export const readHeard = (
  store: Querying,
  conversation: string,
  agent: string,
): Effect.Effect<ReadonlyMap<string, number>, JournalError> =>
  Effect.map(
    query<{ thread: string; n: number }>(store, "SELECT thread, n FROM heard WHERE conversation = ? AND agent = ?", [
      conversation,
      agent,
    ]),
    (rows) => new Map(rows.map(({ thread, n }) => [thread, n])),
  )

export function writeHeard(writer: Writing, conversation: string, { agent, thread, n }: HeardUpTo): void {
  write(
    writer,
    "INSERT INTO heard VALUES (?, ?, ?, ?) ON CONFLICT (conversation, agent, thread) DO UPDATE SET n = excluded.n",
    [conversation, agent, thread, n],
  )
}

/** Reads a conversation's threads, and gives the way to write them as a fork's. */
export const threadsToCopy = Effect.fnUntraced(function* (
  store: Querying,
  from: string,
): Effect.fn.Return<(writer: Writing, fork: string) => void, JournalError> {
  const entries = yield* withOpening(store, from, yield* select(store, "ORDER BY n", [from]))
  const marks = yield* query<HeardUpTo>(store, "SELECT agent, thread, n FROM heard WHERE conversation = ?", [from])
  return (writer, fork) => {
    for (const { n: _, ...entry } of entries) writeEntry(writer, fork, entry, true)
    // The copies are numbered afresh, from 1.
    for (const mark of marks) writeHeard(writer, fork, { ...mark, n: entries.filter(({ n }) => n <= mark.n).length })
  }
})

/** Deletes what a conversation's threads have of deleted requests, up to the id `last`. */
export function deleteThreadsUpTo(writer: Writing, conversation: string, last: string): void {
  write(writer, `DELETE FROM threads WHERE conversation = ? AND request <= ? AND NOT ${hasItsRequest("threads")}`, [
    conversation,
    last,
  ])
  // The numbers after the last that is left will be given out again.
  const pastTheEnd = `UPDATE heard SET n = ${LAST} WHERE conversation = ? AND n > ${LAST}`
  write(writer, pastTheEnd, [conversation, conversation, conversation])
}
