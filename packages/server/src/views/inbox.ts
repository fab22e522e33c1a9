// An item of the inbox, with all that a person needs to settle it.
import type { Upload } from "@village/core/chat/attachment"
import { wordsOf } from "@village/core/delivery/message"
import { latestOfEach, USER_THREAD } from "@village/core/delivery/thread"
import { ItemDetail } from "@village/core/requests/inbox"
import type { Route } from "@village/core/requests/result"
import { workspaceFrom } from "@village/core/workspace/assemble"
import { fileOf } from "@village/core/workspace/judge-chains"
import { environmentOf } from "@village/core/world/environment"
import type { JournalError } from "@village/store/journal/database"
import { readRequestFacts } from "@village/store/journal/facts"
import type { Store } from "@village/store/journal/journal"
import { findRequest } from "@village/store/journal/requests"
import { readValues } from "@village/store/journal/steps"
import { readFile } from "@village/store/journal/texts"
import { readThreads } from "@village/store/journal/threads"
import { findItem } from "@village/store/journal/waits"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"

/** How many of the conversation's exchanges are shown. */
const EXCHANGES = 20

const Reason = Schema.Struct({
  judge: Schema.String,
  rule: Schema.Union([Schema.Int, Schema.String]),
  /** The rule's condition, as it was written then. */
  when: Schema.optional(Schema.String),
})

const ExplainedItem = Schema.Struct({
  ...ItemDetail.fields,
  rules: Schema.Array(Reason).annotate({ description: "The rules that led to it, in order" }),
})
export type ExplainedItem = typeof ExplainedItem.Type

export const WholeItem = Schema.Struct({
  ...ExplainedItem.fields,
  facts: Schema.Record(Schema.String, Schema.Union([Schema.String, Schema.Finite, Schema.Boolean])),
  thread: Schema.Array(
    Schema.Struct({
      request: Schema.String,
      message: Schema.String,
      status: Schema.String,
      reply: Schema.String,
      from: Schema.optional(Schema.String),
    }),
  ).annotate({ description: "The user's latest messages and what they were answered, oldest first" }),
}).annotate({ identifier: "WholeItem" })
export type WholeItem = typeof WholeItem.Type

/** Follows the routes back from whoever has the item, or had it before. A retry's repeats are left out. */
function routesTo({ to, forwardedBy, from }: ItemDetail, routes: ReadonlyArray<Route>): Array<Route> {
  const reached = new Set([to, forwardedBy, from])
  const leading: Array<Route> = []
  for (const route of routes.toReversed()) {
    if (reached.has(route.judge) || ![...route.to, ...(route.then ?? [])].some((id) => reached.has(id))) continue
    reached.add(route.judge)
    leading.unshift(route)
  }
  return leading
}

type Found<Item> = Effect.Effect<Item | undefined, JournalError>

/** Gives a way to read items with why they came. It reads each of their workspaces once. */
export function itemExplainer(store: Store): (id: string) => Found<ExplainedItem> {
  const workspaces = new Map<string, ReturnType<typeof workspaceFrom>>()
  return Effect.fnUntraced(function* (id) {
    const item = yield* findItem(store, id)
    const stored = item && (yield* findRequest(store, item.request))
    if (!item || !stored) return undefined
    const workspace =
      workspaces.get(stored.workspace) ??
      workspaceFrom("", yield* readWorkspace(store, stored.workspace), environmentOf({}))
    workspaces.set(stored.workspace, workspace)
    const rules = routesTo(item, yield* readValues(store, stored.id, "route")).map(({ judge, rule }) => {
      const file = Result.isSuccess(workspace) ? fileOf(workspace.success.judges, judge) : undefined
      return { judge, rule, when: typeof rule === "number" ? file?.rules[rule - 1]?.when : undefined }
    })
    return { ...item, rules }
  })
}

export const readWholeItem = Effect.fnUntraced(function* (
  store: Store,
  id: string,
): Effect.fn.Return<WholeItem | undefined, JournalError> {
  const item = yield* itemExplainer(store)(id)
  if (!item) return undefined
  const { conversation } = item
  const entries = yield* readThreads(store, conversation, { after: new Map([[USER_THREAD, -1]]), limit: EXCHANGES })
  // Where an audited message went would sway the answer.
  const shown = latestOfEach(entries).filter(({ request }) => item.kind !== "audit" || request < item.request)
  const thread = shown.map(({ request, message, status, reply, from }) => ({
    request,
    message: wordsOf(message),
    status,
    reply,
    from,
  }))
  return { ...item, facts: yield* readRequestFacts(store, item.request), thread }
})

/** The files that came with an item, in the form in which they were sent. */
export const readAttachments = (
  store: Store,
  item: Pick<ItemDetail, "attachments">,
): Effect.Effect<Array<Upload>, JournalError> =>
  Effect.forEach(item.attachments ?? [], ({ name, digest }) =>
    Effect.map(readFile(store, digest), (data) => (data === undefined ? [] : [{ name, data }])),
  ).pipe(Effect.map((found) => found.flat()))
