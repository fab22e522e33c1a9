// What each servant has heard and replied in a conversation.
import type { Exchange } from "@village/core/prompt/transcript"
import type * as Effect from "effect/Effect"
import type { JournalError } from "./database.ts"
import type { Store, Writer } from "./journal.ts"
import { query, write } from "./sql.ts"

export interface StoredExchange extends Exchange {
  readonly agent: string
  readonly request: string
  readonly seq: number
  readonly sender: string
}

export function writeExchange(writer: Writer, conversation: string, exchange: StoredExchange): void {
  const { agent, start, tokens, request, seq, sender, message, reply } = exchange
  write(writer, "INSERT INTO exchanges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [
    conversation,
    agent,
    start,
    tokens,
    request,
    seq,
    sender,
    message,
    reply,
  ])
}

/** A servant's latest, oldest first, going back at least `tokens`. */
export const readExchanges = (
  store: Store,
  conversation: string,
  agent: string,
  tokens: number,
): Effect.Effect<ReadonlyArray<Exchange>, JournalError> =>
  query(
    store,
    `SELECT start, tokens, message, reply FROM exchanges WHERE conversation = ? AND agent = ?
     AND start >= (SELECT max(start) FROM exchanges WHERE conversation = ? AND agent = ?) - ? ORDER BY start`,
    [conversation, agent, conversation, agent, tokens],
  )

/** Every servant's, the newest first, with the first `chars` of each text. */
export const latestExchanges = (
  store: Store,
  conversation: string,
  { skip, limit, chars }: Readonly<Record<"skip" | "limit" | "chars", number>>,
): Effect.Effect<ReadonlyArray<Pick<StoredExchange, "sender" | "agent" | "message" | "reply">>, JournalError> =>
  query(
    store,
    `SELECT sender, agent, substr(message, 1, ?) AS message, substr(reply, 1, ?) AS reply FROM exchanges
     WHERE conversation = ? ORDER BY request DESC, seq DESC LIMIT ? OFFSET ?`,
    [chars, chars, conversation, limit, skip],
  )
