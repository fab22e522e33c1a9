// The turn of a servant that is a program: the message goes to its standard input, and its output is the answer.
import { type DeliveryEnd, mayBeLast } from "@village/core/delivery/delivery"
import { shown, withParagraph } from "@village/core/delivery/envelope"
import { filesOf, sharedWordsOf, withoutFiles } from "@village/core/delivery/message"
import { limits } from "@village/core/limits"
import { checkOutput, schemaInstruction } from "@village/runtime/schemas/output-schema"
import { recordingChanges } from "@village/runtime/state/snapshots"
import type { Turn } from "@village/runtime/state/turn"
import { hasNews, overtaken } from "@village/runtime/turns/steering"
import { SandboxFailure, withScript } from "@village/sandbox/processes/confinement"
import { runProgram } from "@village/sandbox/processes/run-program"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"

const ERROR_OUTPUT_CHARS = 2000

const fail = (message: string) => Effect.fail(new SandboxFailure({ message }))

const INTERRUPTED = "its program had begun when the process stopped, so the outcome is unknown. It was not run again."

export const programTurn = Effect.fnUntraced(function* (
  turn: Turn,
  argv: ReadonlyArray<string>,
): Effect.fn.Return<DeliveryEnd, SandboxFailure | JournalError> {
  const { request, delivery, servant, workDir } = turn
  const { workspace, journal } = request
  const context = { workspace, servant, workDir, movedTo: request.submission.workDir }
  const schema = mayBeLast(delivery) ? request.submission.schema : undefined
  const message = shown(workspace, withoutFiles(delivery.message))
  if (filesOf(delivery.message))
    request.requester.onWarning?.(`${servant.id} is a program, so it gets the message without its attachments`)
  const input = sharedWordsOf(schema ? withParagraph(message, schemaInstruction(schema)) : message)

  // A program cannot hear the user, so it is not started on what a servant wrote before the user's latest message.
  const isServantsWord = delivery.message.from !== undefined || delivery.message.draft !== undefined
  if (isServantsWord && hasNews(turn) && !journal.recall(delivery.step, "started")) return overtaken(turn)

  // No lock on the work folder: a turn may last minutes, and may itself wait on a servant that needs the folder.
  const run = journal.sideEffect(
    delivery.step,
    runProgram(context, { argv: withScript(argv, workspace.dir), input, maxBytes: limits.messageBytes }),
    fail(INTERRUPTED),
  )
  const { exitCode, stdout, stderr, truncated } = yield* workDir === undefined || servant.readOnly
    ? run
    : recordingChanges(request, delivery.step, { folder: workDir }, run)
  if (!servant.readOnly) request.writes++

  if (exitCode !== 0) {
    const said = (stderr.trim() || stdout.trim()).slice(-ERROR_OUTPUT_CHARS)
    return yield* fail(`its program ended with exit code ${exitCode}${said && `: ${said.toWellFormed()}`}`)
  }
  const text = stdout.trimEnd()
  if (!schema) return { status: "answered", from: servant.id, text, ...(truncated && { cutOff: true }) }
  // A model gets a second try at a schema. A program does not, since running it again would repeat what it did.
  const checked = yield* checkOutput(schema, text)
  if (Result.isFailure(checked)) return yield* fail(`its output does not meet the schema: ${checked.failure}`)
  return { status: "answered", from: servant.id, ...checked.success }
})
