// What each servant has heard and replied in a conversation. Only the turn that holds the servant touches its history.
import { estimateTokens } from "@village/core/budget/price"
import { sharedWordsOf } from "@village/core/delivery/message"
import type { Exchange } from "@village/core/prompt/history"
import type { JournalError } from "@village/store/journal/database"
import { readExchanges, writeExchange } from "@village/store/journal/exchanges"
import * as Effect from "effect/Effect"
import type { RunningRequest } from "../state/running.ts"
import type { Turn } from "../state/turn.ts"

/** The latest exchanges, going back at least `tokens`. A long conversation's older ones are never read. */
export function readHistory(
  { runtime, conversation }: RunningRequest,
  servant: string,
  tokens: number,
): Effect.Effect<ReadonlyArray<Exchange>, JournalError> {
  if (conversation.spoken?.has(servant) === false) return Effect.succeed([])
  return readExchanges(runtime.store, conversation.id, servant, tokens)
}

export function addExchange({ request, servant, incoming, history }: Turn, reply: string): void {
  const { id, conversation, journal } = request
  const last = history.at(-1)
  conversation.spoken?.add(servant.id)
  writeExchange(journal.writer, conversation.id, {
    agent: servant.id,
    start: last ? last.start + last.tokens : 0,
    tokens: estimateTokens(sharedWordsOf(incoming)) + estimateTokens(reply) + 8,
    request: id,
    seq: journal.seq,
    items: [
      { type: "message", message: incoming },
      { type: "reply", text: reply },
    ],
  })
}
