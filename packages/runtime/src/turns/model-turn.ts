// The turn of a servant that is a model: a loop of model calls and tool calls that ends in a reply.
import type { AssistantMessage, ChatError, ToolCall } from "@village/core/chat/chat-model"
import { type DeliveryEnd, mayBeLast, type Unanswered } from "@village/core/delivery/delivery"
import { line, withParagraph } from "@village/core/delivery/envelope"
import { filesOf, type Message } from "@village/core/delivery/message"
import type { Invalid } from "@village/core/problems/problem"
import { instructionMessages } from "@village/core/prompt/heard"
import { filesInHistory } from "@village/core/prompt/history"
import { Transcript } from "@village/core/prompt/transcript"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { BudgetExhausted } from "../budget/reservation.ts"
import { callModel, historyRoom } from "../calls/call-model.ts"
import { endpointsOf } from "../models/endpoints.ts"
import { schemaInstruction, checkOutput } from "../schemas/output-schema.ts"
import { countTokens, noteFiles, type Turn } from "../state/turn.ts"
import { compact } from "./compact.ts"
import { noteRound, readHistory } from "./history.ts"
import { recallMemories, withMemories } from "./memories.ts"
import { Repeats } from "./repeats.ts"
import { runRound } from "./round.ts"
import type { ModelSetup } from "./setup.ts"
import { unheard } from "./unheard.ts"
import { hear, mustStop, overtaken } from "./steering.ts"
import { withholdingRefused } from "./withhold.ts"

const CUT_OFF = "Error: your reply was cut off at its length limit, so this call was not run. Send less at a time."

const objectionTo =
  (cutOff: boolean, owed: string | undefined) =>
  ({ name }: ToolCall): string | undefined =>
    cutOff ? CUT_OFF : owed && name !== owed ? `Refused: call ${owed} first.` : undefined

function retort(transcript: Transcript, message: AssistantMessage, correction: string): void {
  transcript.add({ ...message, calls: [] })
  transcript.add({ role: "user", text: correction })
}

/** Adds a message between two rounds, already in its envelope. The model reads it next, and the servant remembers it. */
function interject(turn: Turn, transcript: Transcript, message: Message): void {
  transcript.interject(message)
  turn.items.push({ type: "message", message })
}

export const modelTurn = Effect.fnUntraced(function* (
  turn: Turn,
  firstSetup: ModelSetup,
  setupOf: (turn: Turn) => Effect.Effect<ModelSetup, Invalid>,
): Effect.fn.Return<DeliveryEnd, ChatError | Invalid | BudgetExhausted | JournalError> {
  const { request, delivery, servant } = turn
  const { journal, requester } = request
  const schema = mayBeLast(delivery) ? request.submission.schema : undefined
  const mayBeReviewed = delivery.answers === "user" && mayBeLast(delivery)
  const annotations = mayBeReviewed && !schema ? request.runtime.hooks.beforeAnswer(request) : undefined
  const instruction = schema ? schemaInstruction(schema) : annotations?.instruction
  const opening = instruction ? withParagraph(turn.incoming, instruction) : turn.incoming
  if (request.submission.customer !== undefined || firstSetup.tools.has("remember")) yield* recallMemories(turn)
  const room = Math.max(0, ...endpointsOf(request.workspace, servant).map(historyRoom))
  const history = yield* readHistory(turn, room, unheard(turn, room))
  noteFiles(turn, filesInHistory(history))
  noteFiles(turn, filesOf(turn.incoming))
  // With a file to pass on, its tools take one.
  let setup = withMemories(turn, turn.files ? yield* setupOf(turn) : firstSetup)
  const transcript = new Transcript(setup.system, setup.tokens, history, opening)
  const { instructions } = request.submission
  if (instructions && delivery.answers !== "sender")
    transcript.preface(instructionMessages(request.workspace, instructions))
  yield* compact(turn, setup, transcript)
  const repeats = new Repeats(request)
  const failed = (what: string): Unanswered => ({ status: "failed", reason: `${servant.id} ${what}` })

  let owed = setup.firstTool
  let reminded = false
  let repairing = false
  let outOfRounds = false

  for (;;) {
    const step = `${delivery.step}.${++turn.rounds}`
    if (mustStop(turn, step)) return overtaken(turn)
    const news = hear(turn, step)
    if (news) interject(turn, transcript, news)
    const isLast = repairing || turn.rounds > servant.maxToolIterations
    // Text that may yet be thrown away is not the user's answer.
    const toUser = delivery.answers === "user" && !owed && !schema
    const onText = delivery.goesOn ? undefined : requester.onText
    const call = callModel(turn, step, {
      transcript,
      tools: setup.specs,
      toolChoice: isLast ? "none" : owed ? { name: owed } : "auto",
      onTooLong: (hostRoom) => compact(turn, setup, transcript, hostRoom),
      onText: onText && ((text) => onText({ agent: servant.id, text, toUser })),
    })
    const reply =
      journal.recall(step, "reply") ??
      (yield* turn.rounds === 1 ? withholdingRefused(turn, step, transcript, call) : call)
    journal.store(step, "reply", reply)
    countTokens(turn, reply)
    const { message, cutOff } = reply

    if (message.calls.length > 0 && !isLast) {
      const objection = objectionTo(cutOff, owed)
      const onResult = noteRound(turn, message.text, message.calls)
      const results = yield* runRound({ turn, tools: setup.tools, repeats, objection, onResult }, step, message.calls)
      if (turn.transfer) return { status: "transferred", next: turn.transfer }
      if (results.some(({ ran }) => ran)) owed = undefined
      transcript.add(message)
      outOfRounds = turn.rounds >= servant.maxToolIterations
      for (const result of results) {
        const { callId, ok, files } = result
        noteFiles(turn, files)
        let text = annotations ? `${result.text}\n${annotations.underResult(callId)}` : result.text
        // This goes with the last result, since some hosts refuse a user's message straight after a tool's.
        if (outOfRounds && result === results.at(-1)) text += `\n${line(request.workspace.world.language, "lastRound")}`
        transcript.add({ role: "tool", callId, ok, text, files })
      }
      // A call such as "enable this toolset" is made for the sake of the tools that it brings.
      if (setup.isStale?.() || results.some(({ files }) => files)) {
        const { tokens } = setup
        setup = withMemories(turn, yield* setupOf(turn))
        transcript.replaceSystem(setup.system, setup.tokens - tokens)
      }
      continue
    }

    const { text } = message
    if (text.trim() === "")
      return failed(`still called tools after its ${servant.maxToolIterations} rounds (maxToolIterations)`)
    if (owed) {
      if (reminded || isLast) return failed(`would not begin with ${owed}, as its firstTool requires`)
      reminded = true
      retort(transcript, message, `You must call ${owed} before you answer. Call it now.`)
      continue
    }
    const answered = { status: "answered", from: servant.id, ...(outOfRounds && { outOfRounds }) } as const
    if (!schema) return { ...answered, text, ...(cutOff && { cutOff }) }

    const checked = yield* checkOutput(schema, text)
    if (Result.isSuccess(checked)) return { ...answered, ...checked.success }
    if (repairing) return failed(`gave an answer that does not meet the schema: ${checked.failure}`)
    repairing = true
    retort(
      transcript,
      message,
      `That does not meet the schema: ${checked.failure}. Reply with the corrected JSON and nothing else.`,
    )
  }
})
