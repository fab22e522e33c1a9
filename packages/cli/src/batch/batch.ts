import { Tally } from "@village/core/delivery/tally"
import { formatProblem, invalid } from "@village/core/problems/problem"
import { type RowOutcome, runBatch } from "@village/village/batch/batch"
import { type BatchFile, batchRows, canBeReadTwice } from "@village/village/batch/batch-rows"
import { headerLine, rowLine } from "@village/village/batch/result-table"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { ExitCode, exitCodeOf } from "../program/exit-code.ts"
import type { Handler } from "../program/lazy.ts"
import { openForCommand } from "../run/open.ts"
import { personAtCommand } from "../run/requester.ts"
import { type RequestFlags, settingsOf } from "../run/submission.ts"
import { dollars } from "../terminal/amounts.ts"
import { isWatched } from "../terminal/live.ts"
import { drained, note, print, warn, write } from "../terminal/output.ts"
import { bar, showProgress } from "../terminal/progress.ts"

interface Input extends RequestFlags {
  readonly file: string
  readonly idColumn: string | undefined
  readonly messageColumn: string | undefined
  readonly customerColumn: string | undefined
  readonly encoding: string | undefined
  readonly format: "jsonl" | "csv" | undefined
  readonly json: boolean
  readonly concurrency: number | undefined
  readonly again: boolean
}

const countRows = (input: BatchFile): Effect.Effect<number | undefined> =>
  isWatched && canBeReadTwice(input.file)
    ? Effect.orElseSucceed(Stream.runCount(batchRows(input)), () => undefined)
    : Effect.succeed(undefined)

const jsonOf = (outcome: RowOutcome): object =>
  "problem" in outcome
    ? { id: outcome.id, status: "failed", answer: "", error: formatProblem(outcome.problem) }
    : { id: outcome.id, ...outcome.result }

export const batch: Handler<Input> = Effect.fnUntraced(function* (flags) {
  const { file, idColumn, messageColumn = "message", customerColumn, encoding, concurrency = 8, again } = flags
  const asTable = flags.format === "csv"
  if (asTable && flags.json) return yield* invalid("`--json` and `--format csv` cannot both be given")
  const input = { file, idColumn, messageColumn, customerColumn, encoding }
  const settings = yield* settingsOf(flags)
  const village = yield* openForCommand(flags.workspace, { log: flags.log })
  const tally = new Tally()
  const { columns, outcomes } = yield* runBatch(
    village,
    { ...input, settings, concurrency, again, asTable },
    { ...personAtCommand, onEvent: (record) => tally.add(record) },
  )

  const rows = { answered: 0, returned: 0, waiting: 0, earlier: 0, unanswered: 0, incomplete: 0 }
  function summary(): string {
    const { inputTokens, outputTokens, cost } = tally.usage
    const earlier = rows.earlier > 0 ? ` (${rows.earlier} by an earlier run)` : ""
    const money = cost === undefined ? "" : `, ${dollars(tally.usage)}`
    const returned = rows.returned > 0 ? `, ${rows.returned} returned` : ""
    const waiting = rows.waiting > 0 ? `, ${rows.waiting} waiting` : ""
    return `${rows.answered} answered${returned}${earlier}${waiting}, ${rows.unanswered} not; ${inputTokens + outputTokens} tokens${money}`
  }

  function show(outcome: RowOutcome): Effect.Effect<void> {
    if ("problem" in outcome) {
      rows.unanswered++
      warn(formatProblem(outcome.problem))
    } else {
      const { status, returned, error } = outcome.result
      if (exitCodeOf(outcome.result) === ExitCode.waiting) rows.waiting++
      else rows[returned ? "returned" : status === "answered" ? "answered" : "unanswered"]++
      if (outcome.earlier) rows.earlier++
      if (status === "answered" && exitCodeOf(outcome.result) !== ExitCode.ok) {
        rows.incomplete++
        warn(`${file}:${outcome.line}: the completion gate did not find the work complete`)
      }
      // A table has no column for it.
      if (columns && error) warn(`${file}:${outcome.line}: ${error}`)
    }
    if (columns) write(rowLine(columns, outcome))
    else print(JSON.stringify(jsonOf(outcome)))
    return process.stdout.writableNeedDrain ? drained : Effect.void
  }

  if (columns) write(headerLine(columns))
  const total = yield* countRows(input)
  const progress = showProgress(() => [
    [...bar(rows.answered + rows.returned + rows.waiting + rows.unanswered, total), `  ${summary()}`],
  ])
  yield* Effect.scoped(Effect.andThen(progress, Stream.runForEach(outcomes, show)))
  note(summary(), rows.unanswered > 0 ? ". Run it again to go on with the rows that were not answered." : "")
  if (rows.waiting > 0)
    note("`village inbox` lists what the rows wait for. Run the batch again to pick up the answers.")
  return rows.unanswered + rows.incomplete > 0 ? ExitCode.failed : rows.waiting > 0 ? ExitCode.waiting : ExitCode.ok
})
