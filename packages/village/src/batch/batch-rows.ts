// A batch's input: an id and a message from each row.
import { limits } from "@village/core/limits"
import type { Invalid, Problem } from "@village/core/problems/problem"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import { readRows, type Row, rowProblem } from "@village/workspace/rows"

export interface BatchFile {
  readonly file: string
  /** Unset means `id` where there is one, and else the row's line number. */
  readonly idColumn: string | undefined
  readonly messageColumn: string
}

export type RowId = string | number

export type BatchRow =
  | { readonly id: RowId; readonly line: number; readonly message: string }
  | { readonly id: RowId | null; readonly problem: Problem }

function batchRow({ file, idColumn, messageColumn }: BatchFile, { line, fields }: Row): BatchRow {
  const bad = (id: RowId | null, message: string, fix?: string): BatchRow => ({
    id,
    problem: rowProblem(file, line, message, fix),
  })
  const id = fields[idColumn ?? "id"] ?? (idColumn === undefined ? line : undefined)
  if (id === undefined) return bad(null, `this row has no \`${idColumn}\``)
  // JSON.parse has already rounded a longer number, and the result would go out under an id that nobody gave.
  if (typeof id !== "string" && !(typeof id === "number" && Math.abs(id) <= Number.MAX_SAFE_INTEGER)) {
    return bad(null, "this row's id is not text, or a number of up to 15 digits", "put it in quotes")
  }
  const message = fields[messageColumn]
  if (typeof message !== "string" || message.trim() === "") {
    const fix = "fill it in, or name another column with --message-column"
    return bad(id, `this row has no text in \`${messageColumn}\``, fix)
  }
  if (Buffer.byteLength(message) > limits.messageBytes) {
    return bad(id, `this row's message is over the limit of ${limits.messageBytes >> 20} MiB`)
  }
  return { id, line, message }
}

export const batchRows = (batch: BatchFile): Stream.Stream<BatchRow, Invalid> =>
  readRows({
    file: batch.file,
    path: batch.file,
    columns: [batch.messageColumn, batch.idColumn ?? "id"],
    withoutHeader: "name the column that holds the messages with --message-column",
  }).pipe(
    Stream.map(
      Result.match({ onSuccess: (row) => batchRow(batch, row), onFailure: (problem) => ({ id: null, problem }) }),
    ),
  )
