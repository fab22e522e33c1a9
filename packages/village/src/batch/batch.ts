// A batch keeps no state of its own. Each try at a row is a request whose idempotency key is the batch's digest, the
// row's digest and the try's number, so the journal already knows which rows are done and what they have cost.
import { hash } from "node:crypto"
import * as path from "node:path"
import { tidy } from "@village/core/budget/price"
import type { Invalid, Problem } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import { factsTakenBy } from "@village/core/workspace/declared-facts"
import { openSharedCost } from "@village/runtime/budget/shared"
import { checkFacts } from "@village/runtime/requests/facts"
import { preflight } from "@village/runtime/requests/preflight"
import type { Village } from "@village/runtime/requests/village"
import type { Requester } from "@village/runtime/state/requester"
import type { JournalError } from "@village/store/journal/database"
import {
  firstKeyed,
  type KeyRange,
  lastKeyed,
  type StoredRequest,
  unfinishedKeyed,
} from "@village/store/journal/requests"
import { readProgress, whyUnreadable } from "@village/store/journal/steps"
import { failedResult } from "@village/store/journal/unstored"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Cache from "effect/Cache"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import * as Stream from "effect/Stream"
import {
  type BatchFile,
  type BatchRow,
  batchRows,
  batchTable,
  type Columns,
  type Input,
  type RowId,
} from "./batch-rows.ts"
import { finishedSteps } from "./finished-steps.ts"
import { holdSpendingLock } from "./spending-lock.ts"

export interface Batch extends BatchFile {
  /** For every row, but `maxCost`, which is for the whole batch. */
  readonly settings: Omit<Submission, "message">
  readonly concurrency: number
  /** Runs every row that has ended from its start, those that were answered too. */
  readonly again: boolean
  /** The outcomes are to be a table, which needs the file's columns and its order. */
  readonly asTable: boolean
}

export interface BatchRun {
  /** Only for a table. */
  readonly columns: Columns | undefined
  readonly outcomes: Stream.Stream<RowOutcome, Invalid | JournalError>
}

export type RowOutcome = Ending & { readonly input: Input }

type Ending =
  | { readonly id: RowId; readonly line: number; readonly result: RequestResult; readonly earlier: boolean }
  | { readonly id: RowId | null; readonly problem: Problem }

const PAGE = 1000

/** How many ended rows of a table may be held behind a slow one, before the rest wait for it. */
const ROWS_AHEAD = 1000

const digest = (...parts: Array<unknown>): string => hash("sha256", JSON.stringify(parts)).slice(0, 20)
const prefixed = (prefix: string): KeyRange => [prefix, `${prefix}z`]

/** What the batch's earlier runs cost, those that were killed included. */
const spentOn = Effect.fnUntraced(function* (village: Village["Service"], key: string) {
  const [start, end] = prefixed(key)
  let after = start
  let spent = 0
  for (;;) {
    const page = yield* firstKeyed(village.store, [after, end], PAGE)
    for (const { id, result, submission } of page) {
      spent = tidy(spent + ((result ?? (yield* village.status(id)))?.usage.cost ?? 0))
      after = submission.idempotencyKey ?? end
    }
    if (page.length < PAGE) return spent
  }
})

/** Gives each row's outcome as it ends. It fails at once if no row could work, and later only if it cannot go on. */
export const runBatch = Effect.fnUntraced(function* (
  village: Village["Service"],
  batch: Batch,
  person: Requester,
): Effect.fn.Return<BatchRun, Invalid | JournalError, Scope.Scope> {
  const { store, source } = village
  const { maxCost, ...settings } = { ...batch.settings, standalone: true }
  const workspace = yield* source.current
  const to = yield* preflight(workspace, { ...settings, message: "-" }, maxCost !== undefined)
  const sharedFacts = yield* checkFacts(workspace, to, settings.facts ?? {})
  const declarations = factsTakenBy(workspace, to)
  const table = batch.asTable ? yield* batchTable(batch, declarations) : undefined
  const key = `batch${digest(path.resolve(batch.file), to, settings.conversation, settings.workDir, settings.schema)}`
  if (maxCost !== undefined) {
    const warn = () => person.onWarning?.("waiting for another run of this batch, so that the two keep to --max-cost")
    yield* holdSpendingLock(source.first.dir, key, warn)
  }
  const sharedCost = maxCost === undefined ? undefined : { name: key, dollars: maxCost }
  const budget = sharedCost && (yield* openSharedCost(store, sharedCost, spentOn(village, key)))
  const requester = { ...person, budget }

  // Rows that a killed run had begun go on from where they were, so that no side effect happens twice. So do
  // those that a person has answered, and the others that wait are left to wait.
  const begun = yield* unfinishedKeyed(store, prefixed(key))
  yield* village.resume(requester, new Set(begun.map(({ conversation }) => conversation)))
  const resumed = new Set(begun.map(({ id }) => id))
  const killed = new Set(begun.flatMap(({ id, isAsleep }) => (isAsleep ? [] : id)))

  const hasRun = (yield* lastKeyed(store, prefixed(key))) !== undefined

  const formerWorkspaces = yield* Cache.make({
    capacity: 8,
    lookup: (stored: string) =>
      Effect.map(readWorkspace(store, stored), (files) => Result.getOrUndefined(source.restore(files))),
  })

  /** A new request on today's workspace. It stays in the conversation, whose histories and notes the steps have written. */
  const goOnFrom = Effect.fnUntraced(function* (last: StoredRequest, submission: Submission) {
    const workspaces = { before: yield* Cache.get(formerWorkspaces, last.workspace), today: yield* source.current }
    const progress = yield* readProgress(store, last.id)
    const damage = whyUnreadable(progress.steps)
    if (damage) return failedResult(last, damage, progress.events)
    const steps = finishedSteps(progress, workspaces, submission.schema !== undefined)
    return yield* village.run({ ...submission, conversation: last.conversation }, requester, steps)
  })

  const runRow = Effect.fnUntraced(function* (row: BatchRow): Effect.fn.Return<Ending, Invalid | JournalError> {
    if ("problem" in row) return row
    const { id, line, message, occurrence, fromAnyone } = row
    const facts = { ...sharedFacts, ...row.facts }
    // With other facts it may take another route, so it is another row.
    const said = Object.keys(facts).length > 0 ? [message, facts] : message
    const customer = row.customer ?? settings.customer
    const asked = customer === undefined ? said : { customer, said }
    // A line number is no identity: taking out a bad line would make new rows of all those below it.
    const rowKey = key + (occurrence ? digest(null, asked, occurrence) : digest(id, asked))
    let last = yield* lastKeyed(store, prefixed(rowKey))
    // Version 1 of the journal keyed such a row by its line, and none by its customer. A migration cannot redo a digest.
    if (!last && hasRun && (occurrence || customer)) last = yield* lastKeyed(store, prefixed(key + digest(id, said)))
    if (last && (!last.result || resumed.has(last.id))) {
      const result = yield* village.find(last.id).result
      // The time that a killed row spent waiting for this run counted against its timeout, so it has not had its try.
      if (result.status !== "timeout" || !killed.has(last.id)) return { id, line, result, earlier: false }
    } else if (last?.result?.status === "answered" && !batch.again)
      return { id, line, result: last.result, earlier: true }

    const lastTry = Number(last?.submission.idempotencyKey?.slice(rowKey.length) ?? 0)
    const idempotencyKey = rowKey + String(lastTry + 1).padStart(6, "0")
    const submission = { ...settings, message, customer, fromAnyone, facts, sharedCost, idempotencyKey }
    const result = yield* last && !batch.again ? goOnFrom(last, submission) : village.run(submission, requester)
    return { id, line, result, earlier: false }
  })

  // The rows of one conversation are its turns, so they keep their order.
  const concurrency = settings.conversation === undefined ? batch.concurrency : 1
  const outcomeOf = (row: BatchRow) =>
    Effect.map(runRow(row), (ending): RowOutcome => ({ ...ending, input: row.input }))
  if (!table) {
    const rows = batchRows(batch, declarations)
    return { columns: undefined, outcomes: Stream.mapEffect(rows, outcomeOf, { concurrency, unordered: true }) }
  }
  const running = Semaphore.makeUnsafe(concurrency)
  const outcomes = Stream.mapEffect(table.rows, (row) => running.withPermit(outcomeOf(row)), {
    concurrency: concurrency > 1 ? concurrency + ROWS_AHEAD : 1,
  })
  return { columns: table.columns, outcomes }
})
