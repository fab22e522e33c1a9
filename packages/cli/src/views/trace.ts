import { displayWidth } from "@village/core/problems/excerpt"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import type { TimelineRow } from "@village/core/trace/timeline"
import { readTimeline } from "@village/server/views/timeline"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { findByIdStart, listRequests, noSuchRequest, type StoredRequest } from "@village/store/journal/requests"
import { openJournal } from "@village/village/open/journal"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Handler } from "../program/lazy.ts"
import { dollars, duration } from "../terminal/amounts.ts"
import { harmless, print, printJson, styled } from "../terminal/output.ts"

interface Input {
  readonly request: Option.Option<string>
  readonly text: boolean
  readonly json: boolean
}

const BAR_WIDTH = 20
const MARKS = { request: "", turn: "", judge: "◆ ", wave: "≡ ", wait: "● ", tool: "· ", note: "! " }
const COLOURS = {
  request: "blue",
  turn: "cyan",
  judge: "magenta",
  wave: "magenta",
  wait: "green",
  tool: "gray",
  note: "yellow",
} as const

type Found = Effect.fn.Return<StoredRequest, Invalid | JournalError>

export const latest = Effect.fnUntraced(function* (store: Store): Found {
  const [last] = yield* listRequests(store, 1)
  return last ?? (yield* invalid("there has been no request yet", "Send one with `village run`."))
})

export const beginningWith = Effect.fnUntraced(function* (store: Store, start: string): Found {
  const [one, other] = yield* findByIdStart(store, start, 2)
  if (!one) return yield* noSuchRequest(start)
  if (!other) return one
  return yield* invalid(`${quoted(start)} begins several ids, such as ${one.id} and ${other.id}`, "Give more of it.")
})

export const trace: Handler<Input> = Effect.fnUntraced(function* ({ workspace, request, text, json }) {
  const store = yield* openJournal(workspace)
  const stored = yield* Option.isSome(request) ? beginningWith(store, request.value) : latest(store)
  const rows = yield* readTimeline(store, stored, text)
  if (json) return printJson({ request: stored.id, status: stored.result?.status ?? "running", rows })
  print(styled("bold", stored.id), styled("dim", `  ${new Date(stored.created).toLocaleString("sv")}`))
  printRows(rows)
})

/** For each row, the lines of the tree: those before its name, and those that go on below it. */
function branches(rows: ReadonlyArray<TimelineRow>): Array<{ readonly own: string; readonly below: string }> {
  // Read from the bottom up, so that it is known at each depth whether a sibling is still to come.
  let continues: Array<boolean> = []
  return rows
    .toReversed()
    .map(({ depth }) => {
      const lines = Array.from({ length: depth }, (_, level) => (continues[level + 1] ? "│  " : "   "))
      const own = depth === 0 ? "" : lines.slice(0, -1).join("") + (continues[depth] ? "├─ " : "└─ ")
      continues = Object.assign(continues.slice(0, depth), { [depth]: true })
      return { own, below: lines.join("") }
    })
    .reverse()
}

function printRows(rows: ReadonlyArray<TimelineRow>): void {
  const now = Date.now()
  const began = rows[0]?.start ?? now
  const span = Math.max(1, (rows[0]?.end ?? now) - began)
  const column = (time: number): number => Math.max(0, Math.min(BAR_WIDTH, ((time - began) / span) * BAR_WIDTH))
  const tree = branches(rows)
  const labels = rows.map(({ kind, name }, index) => `${tree[index]?.own}${MARKS[kind]}${name}`)
  const width = labels.reduce((widest, label) => Math.max(widest, displayWidth(label)), 0)

  for (const [index, row] of rows.entries()) {
    const { kind, start, failed, inputTokens, outputTokens } = row
    const end = row.end ?? now
    const from = Math.min(BAR_WIDTH - 1, Math.floor(column(start)))
    const bar = " ".repeat(from) + "█".repeat(Math.max(1, Math.round(column(end)) - from))
    const spent = [
      inputTokens + outputTokens > 0 ? `${inputTokens} in, ${outputTokens} out` : "",
      row.cost ? dollars(row) : "",
    ]
    const remarks = [row.detail, ...spent].filter(Boolean).join("  ")
    print(
      (labels[index] ?? "").padEnd(width + 2),
      styled(failed ? "red" : COLOURS[kind], bar.padEnd(BAR_WIDTH)),
      duration(kind === "note" ? null : end - start).padStart(9),
      remarks && styled(failed ? "red" : "dim", `  ${remarks}`),
    )
    for (const [mark, said] of [
      ["›", row.message],
      ["‹", row.reply],
    ]) {
      if (said) print(harmless(said).trimEnd().replaceAll(/^/gm, `${tree[index]?.below}  ${mark} `))
    }
  }
}
