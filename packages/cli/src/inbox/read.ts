import { factSummary } from "@village/core/delivery/envelope"
import { didYouMean } from "@village/core/problems/nearest"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import { USER } from "@village/core/requests/inbox"
import type { ExplainedItem, WholeItem } from "@village/server/views/bodies"
import { itemExplainer, readWholeItem } from "@village/server/views/inbox"
import { DAEMONS } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import { countDue } from "@village/store/journal/sleep"
import { listInbox } from "@village/store/journal/waits"
import { openJournal } from "@village/village/open/journal"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import type { Handler } from "../program/lazy.ts"
import { harmless, note, print, printJson, styled } from "../terminal/output.ts"
import { pairsFor } from "../terminal/pairs.ts"
import { printTable } from "../terminal/table.ts"
import { saveAttachments } from "./save.ts"
import { headingOf, oneLine, waysToSettle, whyOf } from "./wording.ts"

interface ListInput {
  readonly to: string | undefined
  readonly limit: number | undefined
  readonly after: string | undefined
  readonly json: boolean
}

/** Each line has a bar before it, so that none of what a customer wrote can pass for a line of ours. */
const printQuoted = (text: string): void => {
  for (const line of harmless(text)
    .trimEnd()
    .split(/[\n\u2028\u2029]/))
    print(styled("dim", "  │ "), line)
}

/** A misspelt name must not pass for an empty inbox. */
const ensureRecipient = Effect.fnUntraced(function* (dir: string, to: string): Effect.fn.Return<void, Invalid> {
  const known = [USER, ...(yield* loadWorkspace(dir)).people.keys()]
  if (!known.includes(to))
    return yield* invalid(`there is no person ${quoted(to)}`, didYouMean(to, known) ?? `Use ${known.join(", ")}.`)
})

const hasUnattended = Effect.fnUntraced(function* (store: Store) {
  return !(yield* store.isAlive(DAEMONS)) && (yield* countDue(store, Date.now())) > 0
})

/** A workspace that is broken today must not keep anyone from reading the inbox. */
const passOnOverdue = Effect.fnUntraced(
  function* (dir: string) {
    const { openRuntime } = yield* Effect.promise(() => import("@village/village/open/open"))
    yield* (yield* openRuntime(dir, { onWarning: Function.constVoid })).passOnOverdue
  },
  Effect.scoped,
  Effect.catchTag("Invalid", () => Effect.void),
)

export const list: Handler<ListInput> = Effect.fnUntraced(function* ({ workspace, json, ...filter }) {
  const store = yield* openJournal(workspace)
  if (yield* hasUnattended(store)) yield* passOnOverdue(workspace)
  const page = yield* listInbox(store, filter)
  const { items, next } = page
  if (items.length === 0 && filter.to !== undefined) yield* ensureRecipient(workspace, filter.to)

  if (json) printJson(page)
  else if (items.length === 0) note("Nothing is waiting.")
  else {
    const explain = itemExplainer(store)
    for (const { id } of items) printBriefly(yield* explain(id))
    if (next !== null) note(`There are more: add --after ${next}.`)
    note(
      styled(
        "dim",
        "Read one with `village inbox show ID`, and settle it with `answer`, `forward`, `accept` or `label`.",
      ),
    )
  }
  if (yield* hasUnattended(store))
    note("Some requests have timed out or been answered. `village resume` runs them on, or the program that sent them.")
})

function printBriefly(item: ExplainedItem | undefined): void {
  if (!item) return
  const room = (process.stdout.columns || 100) - 5
  print(...headingOf(item, Date.now()))
  for (const step of whyOf(item)) print(styled("dim", `  ${oneLine(step, room)}`))
  printQuoted(oneLine(item.text, room))
  if (item.questions) print(`  ${pairsFor(item)}`)
  print()
}

interface ShowInput {
  readonly id: string
  readonly save: string | undefined
  readonly json: boolean
}

export const show: Handler<ShowInput> = Effect.fnUntraced(function* ({ workspace, id, save, json }) {
  const store = yield* openJournal(workspace)
  const item = yield* readWholeItem(store, id)
  if (!item) return yield* invalid(`there is no item ${quoted(id)} in the inbox`, "See `village inbox`.")
  if (save !== undefined) yield* saveAttachments(store, item, save)
  if (json) return printJson(item)

  const { request, conversation, verdicts = [], facts, text, from, thread } = item
  const field = (name: string, lines: ReadonlyArray<string>): void => {
    for (const [index, line] of lines.filter(Boolean).entries())
      print(styled("dim", (index === 0 ? name : "").padEnd(14)), oneLine(line))
  }
  const say = (heading: string, said: string): void => {
    print("\n", styled("bold", heading))
    printQuoted(said)
  }
  print(...headingOf(item, Date.now()))
  field("Why", [...whyOf(item), ...verdicts.flatMap((verdict) => verdict.split("\n"))])
  field("Facts", [factSummary(facts)])
  field("Conversation", [conversation])
  field("Request", [request])

  function sayAll(exchanges: WholeItem["thread"]): void {
    for (const { message, reply, status, from: answerer = "village" } of exchanges) {
      say(USER, message)
      if (reply) say(answerer, reply)
      else print(styled("dim", status === "running" ? "  (still waiting)" : `  (no answer: ${status})`))
    }
  }
  // Ids sort by time. An open item is the latest exchange of its own request.
  const own = item.isOpen ? thread.findLast((exchange) => exchange.request === request) : undefined
  sayAll(thread.filter((exchange) => exchange.request <= request && exchange !== own))
  if (own && !text.includes(own.message)) say(USER, own.message)
  say(`${from} → ${item.to}`, text)
  const since = thread.filter((exchange) => exchange.request > request)
  if (since.length > 0) print("\n", styled("dim", "Since then:"))
  sayAll(since)
  for (const { name, ask, options } of item.questions ?? []) {
    print("\n", styled("bold", name), `: ${oneLine(ask)}`)
    printTable(
      [],
      options.map(({ value, description }) => [`  ${value}`, oneLine(description)]),
    )
  }
  if (item.isOpen) note(styled("dim", `\n${waysToSettle(item).join("\n")}`))
})
