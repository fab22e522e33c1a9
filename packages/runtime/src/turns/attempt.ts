// One attempt at a chat model: reserve, take a slot, send, and settle however it ends.
import { BUDGET_RATES, chatTariff, priceOf, type Tariff } from "@village/core/budget/price"
import { DEFAULT_OUTPUT_CAP } from "@village/core/budget/purse"
import {
  type ChatEndpoint,
  ChatError,
  type ChatModel,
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

export interface Asked extends Omit<ChatRequest, "maxOutputTokens"> {
  /** Estimated. */
  readonly inputTokens: number
}

interface Attempt {
  readonly turn: Turn
  readonly step: string
  readonly endpoint: ChatEndpoint
  readonly asked: Asked
  readonly tariff: Tariff
  readonly reservation: Reservation
  /** How far it got. */
  sentAt: number | undefined
  streamedChars: number
  reply: ChatReply | undefined
}

type Failure = ChatError | BudgetExhausted | JournalError

const NOTHING: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }

const badResponse = ({ id }: ChatEndpoint, retryable: boolean, what: string): ChatError =>
  new ChatError({ reason: "bad_response", retryable, billed: true, message: `the model \`${id}\` ${what}` })

/** The reply that it gives always has its usage. */
export function attemptChat(
  turn: Turn,
  step: string,
  endpoint: ChatEndpoint,
  asked: Asked,
): Effect.Effect<ChatReply, Failure> {
  const tariff = chatTariff(endpoint)
  const reservation = new Reservation(turn.request.purses(), tariff)
  const attempt: Attempt = {
    turn,
    step,
    endpoint,
    asked,
    tariff,
    reservation,
    sentAt: undefined,
    streamedChars: 0,
    reply: undefined,
  }
  return Effect.onExit(reserveAndSend(attempt), (exit) => settle(attempt, exit))
}

const reserveAndSend = Effect.fnUntraced(function* (attempt: Attempt): Effect.fn.Return<ChatReply, Failure> {
  const { turn, endpoint, asked, reservation } = attempt
  const { clock, request } = turn
  const model = yield* clock.paused(request.runtime.models.chat(endpoint))
  const cap = yield* clock.paused(reservation.take(asked.inputTokens, endpoint.maxOutputTokens))
  const call = Effect.flatMap(request.trail.writer.flush, () => send(attempt, model, cap))
  const reply = (attempt.reply = yield* model.slots ? clock.whileQueued(model.slots.withPermits(1), call) : call)

  const { message, cutOff } = reply
  if (message.calls.length > 0 || message.text.trim() !== "")
    return reply.usage ? reply : { ...reply, usage: usageOf(attempt) }
  if (!cutOff) return yield* badResponse(endpoint, true, "gave an empty reply.")
  if (cap !== undefined && cap < (endpoint.maxOutputTokens ?? DEFAULT_OUTPUT_CAP)) {
    return yield* new BudgetExhausted({ message: "the budget ran out before the model had written anything" })
  }
  return yield* badResponse(endpoint, false, "was cut off before it wrote anything. Raise its maxOutputTokens.")
})

function send(
  attempt: Attempt,
  model: ChatModel,
  maxOutputTokens: number | undefined,
): Effect.Effect<ChatReply, ChatError> {
  const { turn, asked } = attempt
  const { messages, tools, toolChoice } = asked
  attempt.sentAt = turn.request.runtime.now()
  const onText = asked.onText && ((text: string) => ((attempt.streamedChars += text.length), asked.onText?.(text)))
  return model.complete({ messages, tools, toolChoice, maxOutputTokens, onText })
}

/** Missing usage is estimated, never zero; only an attempt that was turned away before generation is free. */
function usageOf({ asked, reply, streamedChars }: Attempt, error?: ChatError): Usage {
  const reported = reply?.usage ?? error?.usage
  if (reported) return reported
  if (error?.billed === false) return NOTHING
  const outputTokens = reply ? tokensOf(reply.message) : Math.ceil(streamedChars / 3)
  return { inputTokens: asked.inputTokens, cachedTokens: 0, outputTokens }
}

function settle(attempt: Attempt, exit: Exit.Exit<ChatReply, Failure>): Effect.Effect<void> {
  const { turn, step, endpoint, tariff, reservation, sentAt, reply } = attempt
  if (sentAt === undefined) return reservation.settle()
  const failed = Option.getOrUndefined(Exit.findErrorOption(exit))
  const error = failed?._tag === "ChatError" ? failed : undefined
  const used = usageOf(attempt, error)
  turn.request.trail.append(step, {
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
    elapsed_ms: turn.request.runtime.now() - sentAt,
  })
  return reservation.settle(used)
}
