// One attempt at a chat model: reserve, take a slot, send, and settle however it ends.
import { BUDGET_RATES, chatTariff, priceOf } from "@village/core/budget/price"
import { DEFAULT_OUTPUT_CAP } from "@village/core/budget/purse"
import {
  type ChatEndpoint,
  ChatError,
  type ChatReply,
  type ChatRequest,
  type Usage,
} from "@village/core/chat/chat-model"
import { tokensOf } from "@village/core/chat/transcript"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { BudgetExhausted, Reservation } from "../budget/reservation.ts"
import type { JournalError } from "../journal/database.ts"
import type { Turn } from "./turn.ts"

export interface Attempt extends Omit<ChatRequest, "maxOutputTokens"> {
  /** Estimated. */
  readonly inputTokens: number
}

const NOTHING: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }

const isEmpty = ({ message }: ChatReply): boolean => message.calls.length === 0 && message.text.trim() === ""

export function attemptChat(
  turn: Turn,
  step: string,
  endpoint: ChatEndpoint,
  { inputTokens, messages, tools, toolChoice, onText }: Attempt,
): Effect.Effect<ChatReply, ChatError | BudgetExhausted | JournalError> {
  const { runtime, trail, purses } = turn.request
  const tariff = chatTariff(endpoint)
  const reservation = new Reservation(purses(), tariff)
  let sentAt: number | undefined
  let reply: ChatReply | undefined
  let streamed = 0

  const failure = (reason: ChatError["reason"], retryable: boolean, what: string): ChatError =>
    new ChatError({ reason, retryable, billed: true, message: `the model \`${endpoint.id}\` ${what}` })

  const send = Effect.gen(function* () {
    const { complete, slots } = yield* turn.clock.paused(runtime.models.chat(endpoint))
    const maxOutputTokens = yield* turn.clock.paused(reservation.take(inputTokens, endpoint.maxOutputTokens))
    const call = Effect.flatMap(trail.writer.flush, () => {
      sentAt = runtime.now()
      const count = onText && ((text: string) => ((streamed += text.length), onText(text)))
      return Effect.timeoutOrElse(complete({ messages, tools, toolChoice, maxOutputTokens, onText: count }), {
        duration: endpoint.requestTimeoutSecs * 1000,
        orElse: () =>
          failure(
            "timeout",
            true,
            `timed out after ${endpoint.requestTimeoutSecs} s. If it needs longer, raise its requestTimeoutSecs.`,
          ),
      })
    })
    reply = yield* slots ? turn.clock.whileQueued(slots.withPermits(1), call) : call
    if (!isEmpty(reply)) return reply
    if (!reply.cutOff) return yield* failure("bad_response", true, "gave an empty reply.")
    if (maxOutputTokens !== undefined && maxOutputTokens < (endpoint.maxOutputTokens ?? DEFAULT_OUTPUT_CAP)) {
      return yield* new BudgetExhausted({ message: "the budget ran out before the model had written anything" })
    }
    return yield* failure(
      "bad_response",
      false,
      "was cut off before it had written anything. Raise its maxOutputTokens.",
    )
  })

  /** Missing usage is estimated, never zero; only an attempt that was turned away before generation is free. */
  function usageOf(error: ChatError | undefined): Usage {
    const reported = reply?.usage ?? error?.usage
    if (reported) return reported
    if (error?.billed === false) return NOTHING
    return { inputTokens, cachedTokens: 0, outputTokens: reply ? tokensOf(reply.message) : Math.ceil(streamed / 3) }
  }

  return Effect.onExit(send, (exit) => {
    if (sentAt === undefined) return reservation.settle()
    const error = Option.getOrUndefined(
      Option.filter(Exit.findErrorOption(exit), (found) => found instanceof ChatError),
    )
    const used = usageOf(error)
    trail.append(step, {
      event: "model",
      agent: turn.servant.id,
      model: endpoint.id,
      round: turn.rounds,
      outcome: error?.reason ?? (reply ? "ok" : "cancelled"),
      prompt: used.inputTokens,
      cached: used.cachedTokens,
      output: used.outputTokens,
      spend: priceOf(BUDGET_RATES, used),
      ...(tariff.dollars && { cost: priceOf(tariff.dollars, used) }),
      elapsed_ms: runtime.now() - sentAt,
    })
    return reservation.settle(used)
  }).pipe(Effect.map((answered) => ({ ...answered, usage: usageOf(undefined) })))
}
