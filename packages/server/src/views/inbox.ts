// An item of the inbox, with all that a person needs to settle it.
import type { Upload } from "@village/core/chat/attachment"
import { beforeDraft } from "@village/core/delivery/envelope"
import { wordsOf } from "@village/core/delivery/message"
import { latestOfEach, USER_THREAD } from "@village/core/delivery/thread"
import type { ItemDetail } from "@village/core/requests/inbox"
import type { Route } from "@village/core/requests/result"
import { workspaceFrom } from "@village/core/workspace/assemble"
import { fileOf } from "@village/core/workspace/judge-chains"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { environmentOf } from "@village/core/world/environment"
import type { JournalError } from "@village/store/journal/database"
import { readRequestFacts } from "@village/store/journal/facts"
import type { Store } from "@village/store/journal/journal"
import { findRequest, type StoredRequest } from "@village/store/journal/requests"
import { readValues } from "@village/store/journal/steps"
import { readFile } from "@village/store/journal/texts"
import { readThreads } from "@village/store/journal/threads"
import { findItem } from "@village/store/journal/waits"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ExplainedItem, WholeItem } from "./bodies.ts"

/** How many of the conversation's exchanges are shown. */
const EXCHANGES = 20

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

interface ReadItem {
  readonly item: ExplainedItem
  readonly stored: StoredRequest
  readonly workspace: Workspace | undefined
}

/** Gives a way to read items, each with the village that its request began with. It reads each of those once. */
function itemReader(store: Store): (id: string) => Found<ReadItem> {
  const workspaces = new Map<string, Workspace | undefined>()
  return Effect.fnUntraced(function* (id) {
    const item = yield* findItem(store, id)
    const stored = item && (yield* findRequest(store, item.request))
    if (!item || !stored) return undefined
    const workspace =
      workspaces.get(stored.workspace) ??
      Result.getOrUndefined(workspaceFrom("", yield* readWorkspace(store, stored.workspace), environmentOf({})))
    workspaces.set(stored.workspace, workspace)
    const rules = routesTo(item, yield* readValues(store, stored.id, "route")).map(({ judge, rule }) => {
      const file = workspace && fileOf(workspace.judges, judge)
      return { judge, rule, when: typeof rule === "number" ? file?.rules[rule - 1]?.when : undefined }
    })
    return { item: { ...item, rules }, stored, workspace }
  })
}

/** Gives a way to read items with why they came. */
export function itemExplainer(store: Store): (id: string) => Found<ExplainedItem> {
  const read = itemReader(store)
  return (id) => Effect.map(read(id), (found) => found?.item)
}

function forwardsOf({ kind, isOpen, to, awaitedBy = [] }: ItemDetail, workspace: Workspace): WholeItem["forwardTo"] {
  if (kind !== "message" || !isOpen) return []
  // The workspace was read without keys, so the lack of a decision model says nothing.
  const judges = [...workspace.judges.values()].filter((judge) =>
    ["active", "no_decision_model"].includes(judgeStatus(workspace, judge).status),
  )
  return [
    ...Array.from(workspace.people.values(), ({ id, name }) => ({ id, name, kind: "person" as const })),
    ...Array.from(workspace.servants.values(), ({ id, name }) => ({ id, name, kind: "servant" as const })),
    ...judges.map(({ id, name }) => ({ id, name, kind: "judge" as const })),
  ].filter(({ id }) => id !== to && !awaitedBy.includes(id))
}

function namesIn(item: ExplainedItem, thread: WholeItem["thread"], workspace: Workspace): WholeItem["names"] {
  const { to, from, judge, draftBy, forwardedBy, rules } = item
  const ids = [to, from, judge, draftBy, forwardedBy, ...rules.map((it) => it.judge), ...thread.map((it) => it.from)]
  const members = [...workspace.people.values(), ...workspace.servants.values(), ...workspace.judges.values()]
  return Object.fromEntries(members.filter(({ id }) => ids.includes(id)).map(({ id, name }) => [id, name]))
}

export const readWholeItem = Effect.fnUntraced(function* (
  store: Store,
  id: string,
): Effect.fn.Return<WholeItem | undefined, JournalError> {
  const found = yield* itemReader(store)(id)
  if (!found) return undefined
  const { item, stored, workspace } = found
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
  // A request that waits only for an approval holds up its conversation, and is not in its thread yet.
  if (item.kind === "approval" && !thread.some(({ request }) => request === stored.id))
    thread.push({
      request: stored.id,
      message: stored.submission.message,
      status: "running",
      reply: "",
      from: undefined,
    })
  return {
    ...item,
    message: item.draft === undefined ? undefined : beforeDraft(item.text),
    names: workspace ? namesIn(item, thread, workspace) : {},
    forwardTo: workspace ? forwardsOf(item, workspace) : [],
    facts: yield* readRequestFacts(store, item.request),
    thread,
  }
})

/** The files that came with an item, in the form in which they were sent. */
export const readAttachments = (
  store: Store,
  item: Pick<ItemDetail, "attachments">,
): Effect.Effect<Array<Upload>, JournalError> =>
  Effect.forEach(item.attachments ?? [], ({ name, digest }) =>
    Effect.map(readFile(store, digest), (data) => (data === undefined ? [] : [{ name, data }])),
  ).pipe(Effect.map((found) => found.flat()))
