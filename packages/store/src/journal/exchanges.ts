// What each servant has heard and replied in a conversation.
import { type Part, runtimePart } from "@village/core/delivery/message"
import type { Exchange, HistoryItem } from "@village/core/prompt/history"
import * as Effect from "effect/Effect"
import { JournalError, type Param } from "./database.ts"
import type { Store } from "./journal.ts"
import { query, type Table, write, type Writing } from "./sql.ts"
import { pack, queryPacked, releaseCopies } from "./texts.ts"

export const exchangesTable: Table = {
  name: "exchanges",
  // start counts the estimated tokens of the servant's earlier exchanges. items is packed, so its large texts are those
  // that the steps already hold.
  // The index leaves out the request that began an unnamed conversation, so that a lone job's commits do not touch it.
  create: `
    CREATE TABLE exchanges (
      conversation TEXT NOT NULL, agent TEXT NOT NULL, start BIGINT NOT NULL, tokens INTEGER NOT NULL,
      request TEXT NOT NULL, seq INTEGER NOT NULL, items TEXT NOT NULL,
      PRIMARY KEY (conversation, agent, start)
    ) WITHOUT ROWID;
    CREATE INDEX exchanges_in_order ON exchanges (conversation, request, seq) WHERE request <> conversation;`,
  // Retention also takes each exchange, and its copies in forks, at the age of the request that made it.
  deletedWith: { conversation: "conversation = ?" },
}

export interface StoredExchange extends Exchange {
  readonly agent: string
  readonly seq: number
}

/**
 * A reply is its text. A message is its sender and then its parts, of which the runtime's are their text. Every turn
 * parses hundreds of these, and the names of fields would double what that costs.
 */
type StoredItem = string | readonly [from: string | null, ...parts: Array<string | Part>]

const toStored = (item: HistoryItem): StoredItem =>
  item.type === "reply"
    ? item.text
    : [item.message.from ?? null, ...item.message.parts.map((part) => (part.type === "runtime" ? part.text : part))]

function fromStored(item: StoredItem): HistoryItem {
  if (typeof item === "string") return { type: "reply", text: item }
  const [from, ...stored] = item
  const parts = stored.map((part) => (typeof part === "string" ? runtimePart(part) : part))
  return { type: "message", message: { from: from ?? undefined, parts } }
}

/** A copy is one that a fork has of another conversation's exchange. It holds its texts itself. */
export function writeExchange(writer: Writing, conversation: string, exchange: StoredExchange, isCopy = false): void {
  const { agent, start, tokens, request, seq, items } = exchange
  const holder = { request, fork: isCopy ? conversation : undefined }
  const packed = pack(writer, holder, items.map(toStored))
  write(writer, "INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?)", [
    conversation,
    agent,
    start,
    tokens,
    request,
    seq,
    packed,
  ])
}

type Found = Effect.Effect<ReadonlyArray<StoredExchange>, JournalError>

const select = (store: Store, where: string, params: ReadonlyArray<Param>, chars?: number): Found =>
  Effect.map(
    queryPacked<Omit<StoredExchange, "items"> & { items: ReadonlyArray<StoredItem> }>(
      store,
      ["items"],
      `SELECT agent, start, tokens, request, seq, items FROM exchanges WHERE ${where}`,
      params,
      chars,
    ),
    (rows) => rows.map((row) => ({ ...row, items: row.items.map(fromStored) })),
  )

type Listed = readonly [request: string, start: number, tokens: number, items: ReadonlyArray<StoredItem>]

// One list costs far less to read than a row for each exchange.
const LATEST = `
  SELECT '[' || coalesce(string_agg(
    '["' || request || '",' || start || ',' || tokens || ',' || CASE WHEN tokens > ? THEN '[]' ELSE items END || ']', ','
  ), '') || ']' AS list
  FROM exchanges WHERE conversation = ? AND agent = ?
  AND start >= (SELECT max(start) FROM exchanges WHERE conversation = ? AND agent = ?) - ?`

/** A servant's latest, oldest first, going back at least `room` tokens. One that is larger than that comes without its items. */
export const readExchanges = (
  store: Store,
  conversation: string,
  agent: string,
  room: number,
): Effect.Effect<ReadonlyArray<Exchange>, JournalError> =>
  Effect.flatMap(
    queryPacked<{ list?: ReadonlyArray<Listed> }>(store, ["list"], LATEST, [
      room,
      conversation,
      agent,
      conversation,
      agent,
      room,
    ]),
    ([row]) => {
      if (!row?.list)
        return new JournalError({
          message: `The journal is damaged: ${agent}'s history cannot be read. Restore a backup.`,
        })
      const exchanges = row.list.map(([request, start, tokens, items]) => ({
        request,
        start,
        tokens,
        items: items.map(fromStored),
      }))
      return Effect.succeed(exchanges.sort((a, b) => a.start - b.start))
    },
  )

/** Every servant's, oldest first. */
export const allExchanges = (store: Store, conversation: string): Found =>
  select(store, "conversation = ? ORDER BY request, seq", [conversation])

/** Every servant's, the newest first, with at least the first `chars` of each text. */
export const latestExchanges = Effect.fnUntraced(function* (
  store: Store,
  conversation: string,
  { skip, limit, chars }: Readonly<Record<"skip" | "limit" | "chars", number>>,
): Effect.fn.Return<ReadonlyArray<StoredExchange>, JournalError> {
  const PAGE = "ORDER BY request DESC, seq DESC LIMIT ? OFFSET ?"
  const params = [conversation, limit, skip]
  const indexed = yield* select(store, `conversation = ? AND request <> conversation ${PAGE}`, params, chars)
  // Only the oldest page can reach the exchanges that the index leaves out.
  return indexed.length === limit ? indexed : yield* select(store, `conversation = ? ${PAGE}`, params, chars)
})

/** Deletes a conversation's exchanges up to those of the request `last`. */
export function deleteExchangesUpTo(writer: Writing, conversation: string, last: string): void {
  write(writer, "DELETE FROM exchanges WHERE conversation = ? AND request <= ?", [conversation, last])
  releaseCopies(writer, conversation, last)
}

const COPIED_BEFORE = "request < ? AND NOT EXISTS (SELECT 1 FROM requests WHERE id = exchanges.request)"

/** The forks that have copies from deleted requests before the id `first`, each with the last such request. */
export const forksWithCopiesBefore = (
  store: Store,
  first: string,
): Effect.Effect<ReadonlyArray<{ readonly conversation: string; readonly request: string }>, JournalError> =>
  query(
    store,
    `SELECT conversation, max(request) AS request FROM exchanges
     WHERE conversation IN (SELECT conversation FROM forks) AND ${COPIED_BEFORE} GROUP BY conversation`,
    [first],
  )
