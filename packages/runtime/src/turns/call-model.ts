// One round's model call: fitted to the context, retried, and passed down the fallbacks.
import { DEFAULT_OUTPUT_CAP } from "@village/core/budget/purse"
import { type ChatEndpoint, ChatError, type ChatReply, type ChatRequest } from "@village/core/chat/chat-model"
import type { Transcript } from "@village/core/chat/transcript"
import { backOff } from "@village/core/http/retry"
import * as Effect from "effect/Effect"
import type { BudgetExhausted } from "../budget/reservation.ts"
import type { JournalError } from "../journal/database.ts"
import { endpointsOf } from "../models/endpoints.ts"
import { attemptChat } from "./attempt.ts"
import type { Turn } from "./turn.ts"

/** How much history a model gets when its `contextLength` is not set. */
const DEFAULT_HISTORY_TOKENS = 64_000
/** A server that asks for a longer wait than this has, in effect, said no. */
const LONGEST_RETRY_AFTER_MS = 120_000

export interface ModelCall extends Pick<ChatRequest, "tools" | "toolChoice"> {
  readonly transcript: Transcript
  /** Returns whether the person was shown the text. */
  readonly onText: ((text: string) => boolean) | undefined
}

/** What the context leaves for input, once the reply has its share. */
export function inputRoom({ contextLength, maxOutputTokens }: ChatEndpoint): number {
  if (contextLength === undefined) return Infinity
  return (
    contextLength - Math.min(maxOutputTokens ?? Math.min(DEFAULT_OUTPUT_CAP, contextLength >> 2), contextLength >> 1)
  )
}

/** The history leaves a quarter of the room to the turn's own messages. */
export const historyRoom = (endpoint: ChatEndpoint): number =>
  endpoint.contextLength === undefined ? DEFAULT_HISTORY_TOKENS : Math.floor(inputRoom(endpoint) * 0.75)

const unsent = (reason: ChatError["reason"], message: string): ChatError =>
  new ChatError({ reason, message, retryable: false, billed: false })

const asValue = Effect.catch((error: ChatError | BudgetExhausted | JournalError) =>
  error._tag === "ChatError" ? Effect.succeed(error) : Effect.fail(error),
)

export const callModel = Effect.fnUntraced(function* (
  turn: Turn,
  step: string,
  { transcript, tools, toolChoice, onText }: ModelCall,
): Effect.fn.Return<ChatReply, ChatError | BudgetExhausted | JournalError> {
  let shown = false
  let error: ChatError | undefined
  const show = onText && ((text: string): void => void (shown = onText(text) || shown))

  for (const endpoint of endpointsOf(turn.request.workspace, turn.servant)) {
    let room = inputRoom(endpoint)
    for (let failures = 0; ;) {
      const { messages, tokens } = transcript.fit(room, Math.min(room, historyRoom(endpoint)))
      if (tokens > room) {
        const size = `about ${tokens} tokens, and its contextLength leaves room for ${room}`
        if (room === inputRoom(endpoint))
          error = unsent("context_length", `the message is too long for the model \`${endpoint.id}\`: ${size}.`)
        break
      }
      const ended = yield* attemptChat(turn, step, endpoint, {
        messages,
        tools: endpoint.useTools ? tools : [],
        toolChoice: endpoint.useTools ? toolChoice : "auto",
        inputTokens: tokens,
        onText: show,
      }).pipe(asValue)
      if (!(ended instanceof ChatError)) return ended
      error = ended
      // A second attempt would print its answer after the first one's.
      if (shown) return yield* error
      // The server knows its context better than the workspace does. Without this a long conversation could never go on.
      if (error.reason === "context_length") room = Math.floor(tokens * 0.6)
      else if (
        !error.retryable ||
        failures >= endpoint.maxRetries ||
        (error.retryAfterMs ?? 0) > LONGEST_RETRY_AFTER_MS
      )
        break
      else yield* backOff(failures++, error.retryAfterMs)
    }
  }
  return yield* error ?? unsent("rejected", "its model cannot be called. Run `village doctor` to see why.")
})
