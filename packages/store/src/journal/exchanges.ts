// What each servant has heard and replied in a conversation.
import type { Exchange } from "@village/core/prompt/history"
import * as Effect from "effect/Effect"
import type { JournalError, Param } from "./database.ts"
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

/** A copy is one that a fork has of another conversation's exchange. It holds its texts itself. */
export function writeExchange(writer: Writing, conversation: string, exchange: StoredExchange, isCopy = false): void {
  const { agent, start, tokens, request, seq, items } = exchange
  const holder = { request, fork: isCopy ? conversation : undefined }
  const packed = pack(writer, holder, items)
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

interface Reading {
  /** SQL for the items. */
  readonly items?: string
  /** How much of each text is needed. */
  readonly chars?: number
}

const select = (
  store: Store,
  where: string,
  params: ReadonlyArray<Param>,
  { items = "items", chars }: Reading = {},
): Found =>
  queryPacked<StoredExchange>(
    store,
    ["items"],
    `SELECT agent, start, tokens, request, seq, ${items} AS items FROM exchanges WHERE ${where}`,
    params,
    chars,
  )

/** A servant's latest, oldest first, going back at least `tokens`. One that is larger than that comes without its items. */
export const readExchanges = (store: Store, conversation: string, agent: string, tokens: number): Found =>
  select(
    store,
    `conversation = ? AND agent = ?
     AND start >= (SELECT max(start) FROM exchanges WHERE conversation = ? AND agent = ?) - ? ORDER BY start`,
    [tokens, conversation, agent, conversation, agent, tokens],
    { items: "CASE WHEN tokens > ? THEN '[]' ELSE items END" },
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
  const indexed = yield* select(store, `conversation = ? AND request <> conversation ${PAGE}`, params, { chars })
  // Only the oldest page can reach the exchanges that the index leaves out.
  return indexed.length === limit ? indexed : yield* select(store, `conversation = ? ${PAGE}`, params, { chars })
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
