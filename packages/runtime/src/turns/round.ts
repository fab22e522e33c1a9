// One round's tool calls. Every call gets a result, an unknown or malformed one too.
import type { ToolCall } from "@village/core/chat/chat-model"
import type { ToolOutput, ToolResult } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import { didYouMean } from "@village/core/problems/nearest"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { approve, wasAsked } from "../approvals/approve.ts"
import { withImagesStored } from "../attachments/tool-images.ts"
import { comeBack } from "../delivery/aside.ts"
import { takeFolder } from "../delivery/folder-order.ts"
import { recordingChanges } from "../state/snapshots.ts"
import type { Turn, TurnCall } from "../state/turn.ts"
import { readArguments } from "../tools/arguments.ts"
import { type Tool, type ToolAction, ToolFailure } from "../tools/tool.ts"
import type { Repeats } from "./repeats.ts"
import { hasNews, untilNews } from "./steering.ts"

export interface Round {
  readonly turn: Turn
  readonly tools: ReadonlyMap<string, Tool<TurnCall>>
  readonly repeats: Repeats
  /** Why this round may not make a call, if it may not. */
  readonly objection: (call: ToolCall) => string | undefined
  /** Gets each call's result as it comes, since the turn may end before the round does. */
  readonly onResult: (index: number, result: ToolResult) => void
}

interface Planned {
  readonly index: number
  readonly call: ToolCall
  readonly context: TurnCall
  readonly action: ToolAction
  readonly ran: boolean
}

export interface CallResult extends ToolResult {
  readonly callId: string
  /** The call was well formed and reached its tool, whatever came of it. */
  readonly ran: boolean
}

const refuse = (message: string): Effect.Effect<never, ToolFailure> => Effect.fail(new ToolFailure({ message }))

export const OUTCOME_UNKNOWN =
  "The outcome of this call is unknown: it began, and the process stopped before it finished. It was not run again. Check what it did before you repeat it."

const OVERTAKEN =
  "Not run: the user sent a new message before this call began. Read that first, and call again only if it is still wanted."

/** Refuses a call that has not begun, if the user has written since the model asked for it. Reads change nothing, and go on. */
function unlessOvertaken<A, E>(planned: Planned, work: Effect.Effect<A, E>): Effect.Effect<A, E | ToolFailure> {
  const { turn, step } = planned.context
  if (planned.action.access === "read") return work
  return Effect.suspend((): Effect.Effect<A, E | ToolFailure> => {
    const { journal } = turn.request
    // A delegation that a former run began goes on, and its own turns hear the message.
    return hasNews(turn) && !journal.hadBegun(step) ? refuse(OVERTAKEN) : work
  })
}

/** A message from the user takes back what is being put to them for approval. */
function approveUnlessOvertaken({ action, context }: Planned): Effect.Effect<void, ToolFailure | JournalError> {
  const { turn, step } = context
  const { journal } = turn.request
  const approval = approve(context, action.permission)
  if (journal.recall(step, "approved")) return approval
  const overtaken = Effect.flatMap(untilNews(turn), () => refuse(OVERTAKEN))
  return Effect.raceFirst(overtaken, approval)
}

/** What a call will do, or else the result that it gets without running. */
function actionOf({ tools, objection }: Round, call: ToolCall, context: TurnCall): ToolAction | string {
  const objected = objection(call)
  if (objected) return objected
  const tool = tools.get(call.name)
  if (!tool)
    return `Error: unknown tool \`${call.name}\`; ${didYouMean(call.name, tools.keys()) ?? "use only those offered."}`

  const prepared = Result.flatMap(readArguments(call.arguments, tool), (args) => tool.prepare(args, context))
  if (Result.isFailure(prepared)) return `Error: invalid arguments for ${tool.name}: ${prepared.failure}`
  const isBarred = prepared.success.access === "write" && context.servant.readOnly
  return isBarred ? "Refused: you are read-only, and this call would change something." : prepared.success
}

/** Batches run one after another, and the calls of a batch together. */
function batchesOf(planned: ReadonlyArray<Planned>): Array<Array<Planned>> {
  const shares = (one: Planned | undefined): boolean =>
    one?.action.access === "read" || one?.action.access === "delegate"
  const isLast = ({ action }: Planned): number => Number(action.access === "transfer")
  const batches: Array<Array<Planned>> = []
  for (const one of planned.toSorted((a, b) => isLast(a) - isLast(b))) {
    const batch = batches.at(-1)
    if (batch && shares(batch[0]) && shares(one)) batch.push(one)
    else batches.push([one])
  }
  return batches
}

/** To ask again for what was refused is no polling, and must not keep a person answering. */
function noteRefusal({ repeats }: Round, { call, action }: Planned, refusal: string): void {
  if (mayChange(action, false) && refusal !== OVERTAKEN) repeats.note(call, refusal, false)
}

function write({ action, context }: Planned): Effect.Effect<string | ToolOutput, ToolFailure | JournalError> {
  const { turn, step, workDir: folder } = context
  const unknown = Effect.suspend(() => refuse(OUTCOME_UNKNOWN))
  const once = turn.request.journal.sideEffect(step, action.run, unknown)
  return folder === undefined ? once : recordingChanges(turn.request, step, { folder, touches: action.touches }, once)
}

function perform(round: Round, planned: Planned): Effect.Effect<string | ToolOutput, ToolFailure | JournalError> {
  const { action, context } = planned
  const { turn, step } = context
  const { journal } = turn.request
  const { access, run, permission, holding } = action
  const journalled =
    access === "write"
      ? write(planned)
      : access === "delegate"
        ? turn.clock.paused(run)
        : Effect.andThen(journal.writer.flush, run)
  const begun = unlessOvertaken(planned, journalled)
  const work = holding ? holding(begun) : begun
  if (!(permission || wasAsked(context)) || journal.recall(step, "started")) return work
  // A read may share its batch with a delegation, and so its turn takes the folder back only after the batch.
  const backInFolder = Effect.suspend(() => takeFolder(turn.request, turn.delivery))
  return approveUnlessOvertaken(planned).pipe(
    Effect.tapError(({ message }) => Effect.sync(() => noteRefusal(round, planned, message))),
    Effect.andThen(access === "write" ? turn.clock.paused(backInFolder) : Effect.void),
    Effect.andThen(work),
  )
}

function answer(round: Round, planned: Planned): Effect.Effect<CallResult, JournalError> {
  const { call, action, context } = planned
  const { step } = context
  const { journal } = round.turn.request
  const known = journal.recall(step, "result")
  // A transfer has no effect but its place in an inbox, which it must find again after a crash.
  if (known && (action.access !== "transfer" || known.text === OVERTAKEN)) {
    return Effect.sync(() => {
      if (journal.recall(step, "approved") === "no") noteRefusal(round, planned, known.text)
      return conclude(round, planned, known)
    })
  }

  // Replay does not see every write in its order, so it may take for a repeat what had already begun or been asked about.
  const repeated = journal.recall(step, "started") || wasAsked(context) ? undefined : round.repeats.stuckOn(call)
  const { refusal } = round.repeats
  // A read is made all the same, since something outside the request may have changed what it reads.
  if (repeated !== undefined && (action.access !== "read" || action.pollable)) {
    return Effect.sync(() => conclude(round, planned, { ok: false, text: refusal }))
  }
  const end = (result: ToolResult, fenced?: boolean) =>
    Effect.succeed(conclude(round, planned, result.text === repeated ? { ok: false, text: refusal } : result, fenced))
  return Effect.matchEffect(perform(round, planned), {
    onSuccess: (output) => {
      if (typeof output === "string") return end({ ok: true, text: output })
      if (!output.images) return end({ ok: true, ...output })
      return Effect.flatMap(withImagesStored(round.turn.request, output), (shown) => end({ ok: true, ...shown }))
    },
    onFailure: (error) =>
      error._tag === "ToolFailure"
        ? end({ ok: false, text: error.message, partial: error.partial }, error.fenced)
        : Effect.fail(error),
  })
}

/** Whether the same call may well give something new. A colleague remembers being asked, and has tools of its own. */
const mayChange = ({ access, pollable, cumulative }: ToolAction, ok: boolean): boolean | undefined =>
  pollable || access === "delegate" || (ok && cumulative)

function conclude(
  { turn, tools, repeats, onResult }: Round,
  planned: Planned,
  result: ToolResult,
  fenced = false,
): CallResult {
  const { call, action, context, ran } = planned
  const { request, rounds: round } = turn
  const { journal } = request
  const { step } = context
  const { ok, text } = result
  const agent = turn.servant.id
  // A name that the model made up is text, and so stays out of the log.
  const name = tools.has(call.name) ? call.name : "unknown"

  const wrote = ok && (action.access === "write" || action.access === "note")
  const wasOvertaken = text === OVERTAKEN
  if (!mayChange(action, ok) && !wasOvertaken) repeats.note(call, text, wrote)
  // The finished turns below a delegation are not replayed, so their writes are counted here.
  if (wrote || (action.access === "delegate" && journal.hadEffectUnder(step))) request.writes++
  if (!journal.recall(step, "result")) request.requester.onToolCall?.(agent, call, result)
  journal.store(step, "result", result)
  onResult(planned.index, result)
  if (fenced) journal.emit(step, { event: "fence refused", agent, name })
  journal.emit(step, {
    event: "tool",
    agent,
    round,
    name,
    ok,
    args_chars: call.arguments.length,
    body_chars: text.length,
  })
  return { ...result, callId: call.id, ran: ran && !wasOvertaken }
}

/** Gives the results in the order of the calls. */
export function runRound(
  round: Round,
  step: string,
  calls: ReadonlyArray<ToolCall>,
): Effect.Effect<ReadonlyArray<CallResult>, JournalError> {
  const { turn } = round
  const { servant, workDir, request } = turn
  const movedTo = request.submission.workDir
  const planned = calls.map((call, index): Planned => {
    const context = { workspace: request.workspace, servant, workDir, movedTo, turn, step: `${step}.${index}` }
    const action = actionOf(round, call, context)
    const ran = typeof action !== "string"
    if (ran) return { index, call, context, ran, action }
    // A call that began before a crash may have no tool now, as when its MCP server is down.
    const why = request.journal.recall(context.step, "started") ? OUTCOME_UNKNOWN : action
    return { index, call, context, ran, action: { access: "read", run: refuse(why) } }
  })
  const [first] = planned
  return first && planned.length === 1
    ? Effect.flatMap(answer(round, first), (result) => Effect.as(comeBack(turn, planned), [result]))
    : runBatches(round, planned)
}

const runBatches = Effect.fnUntraced(function* (round: Round, planned: ReadonlyArray<Planned>) {
  const results: Array<CallResult> = []
  const run = (one: Planned): Effect.Effect<unknown, JournalError> =>
    Effect.map(answer(round, one), (result) => (results[one.index] = result))
  for (const batch of batchesOf(planned)) {
    yield* round.turn.request.waiting.forEach(batch, run, limits.fanout)
    yield* comeBack(round.turn, batch)
  }
  return results
})
