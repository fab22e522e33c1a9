// The one second try: the same servant and model, one attempt, and no tools.
import { estimateTokens } from "@village/core/budget/price"
import type { Delivery, DeliveryEnd, Unanswered } from "@village/core/delivery/delivery"
import { shown } from "@village/core/delivery/envelope"
import { type Message, runtimePart, textMessage, wordsOf } from "@village/core/delivery/message"
import { instructionMessages } from "@village/core/prompt/heard"
import { systemPrompt } from "@village/core/prompt/system-prompt"
import { Transcript } from "@village/core/prompt/transcript"
import { attemptChat } from "@village/runtime/calls/attempt"
import { historyRoom, inputRoom } from "@village/runtime/calls/call-model"
import { endpointsOf } from "@village/runtime/models/endpoints"
import { checkOutput, schemaInstruction } from "@village/runtime/schemas/output-schema"
import { countTokens, type Turn } from "@village/runtime/state/turn"
import { readHistory } from "@village/runtime/turns/history"
import { steeringMessage } from "@village/runtime/turns/steering"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { quoteResults } from "../review-policy/messages.ts"
import type { AnsweringTurn } from "./answering-turn.ts"

const failed = (reason: string): Unanswered => ({ status: "failed", reason })

/**
 * What the servant was sent, and all that the answer was held to: after a transfer the user's own words go first, and what
 * they added goes last.
 */
function openingOf({ workspace, submission, journal }: Turn["request"], { message }: Delivery): Message {
  const added = journal.tally.steering?.heard.map(({ id }) => id) ?? []
  const paragraphs = [shown(workspace, message)]
  if (message.from !== undefined) paragraphs.unshift(shown(workspace, textMessage(undefined, submission.message)))
  if (added.length > 0) paragraphs.push(steeringMessage(workspace, journal, added))
  return { parts: paragraphs.flatMap(({ parts }) => [runtimePart(""), ...parts]).slice(1) }
}

export const reconsider = Effect.fnUntraced(
  function* (turn: Turn, { model, instructions, tools, delivery: first }: AnsweringTurn, answer: string) {
    const { request, servant, delivery } = turn
    const { workspace, submission } = request
    const endpoint = endpointsOf(workspace, servant).find(({ id }) => id === model)
    if (!endpoint) return failed("its model cannot be called")

    // Older exchanges may be dropped for room, so the one under review goes in as part of this turn.
    const history = yield* readHistory(turn, historyRoom(endpoint))
    // The turn that answered the user is its request's last.
    const reviewed = history.exchanges.findLastIndex((exchange) => exchange.request === request.id)
    const earlier = { ...history, exchanges: history.exchanges.slice(0, Math.max(0, reviewed)) }
    const system = [systemPrompt(workspace, servant, turn.workDir !== undefined), instructions]
      .filter(Boolean)
      .join("\n\n")
    const opening = openingOf(request, first)
    const transcript = new Transcript({ role: "system", text: system }, estimateTokens(system), earlier, opening)
    if (submission.instructions) transcript.preface(instructionMessages(workspace, submission.instructions))
    transcript.add({ role: "assistant", text: answer, calls: [] })
    // The results are quoted, because some providers refuse a history of calls to tools that are not offered.
    const parts = [
      wordsOf(turn.incoming),
      ...quoteResults(tools),
      submission.schema && schemaInstruction(submission.schema),
    ]
    transcript.add({ role: "user", text: parts.filter(Boolean).join("\n\n") })
    const { messages, tokens } = transcript.fit(inputRoom(endpoint), historyRoom(endpoint), false)
    if (tokens > inputRoom(endpoint)) return failed("it does not fit the model's context")

    const step = `${delivery.step}.${++turn.rounds}`
    const reply = yield* attemptChat(turn, step, endpoint, {
      messages,
      tools: [],
      toolChoice: "auto",
      inputTokens: tokens,
    })
    countTokens(turn, reply)
    const { text, calls } = reply.message
    if (calls.length > 0) return failed("it called a tool, which was refused")
    if (reply.cutOff) return failed("it was cut off")
    const checked = submission.schema ? yield* checkOutput(submission.schema, text) : Result.succeed({ text })
    if (Result.isFailure(checked)) return failed("it does not meet the schema")
    return { status: "answered", from: servant.id, ...checked.success } as const
  },
  (taken): Effect.Effect<DeliveryEnd, JournalError> =>
    Effect.catchTag(taken, ["ChatError", "BudgetExhausted"], ({ message }) => Effect.succeed(failed(message))),
)
