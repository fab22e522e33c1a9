// What each servant has heard and replied in a conversation. Only the turn that holds the servant touches its history.
import { estimateTokens } from "@village/core/budget/price"
import type { Exchange } from "@village/core/prompt/transcript"
import type { Delivery } from "@village/core/delivery/delivery"
import * as Effect from "effect/Effect"
import type { JournalError } from "@village/store/journal/database"
import { readExchanges, writeExchange } from "@village/store/journal/exchanges"
import type { RunningRequest } from "../state/running.ts"

/** The latest exchanges, going back at least `tokens`. A long conversation's older ones are never read. */
export function readHistory(
  { runtime, conversation }: RunningRequest,
  servant: string,
  tokens: number,
): Effect.Effect<ReadonlyArray<Exchange>, JournalError> {
  if (conversation.spoken?.has(servant) === false) return Effect.succeed([])
  return readExchanges(runtime.store, conversation.id, servant, tokens)
}

export function addExchange(
  { id, conversation, journal }: RunningRequest,
  { to, message: { from = "user" } }: Delivery,
  last: Exchange | undefined,
  message: string,
  reply: string,
): void {
  const start = last ? last.start + last.tokens : 0
  const tokens = estimateTokens(message) + estimateTokens(reply) + 8
  conversation.spoken?.add(to)
  writeExchange(journal.writer, conversation.id, {
    agent: to,
    start,
    tokens,
    request: id,
    seq: journal.seq,
    sender: from,
    message,
    reply,
  })
}
