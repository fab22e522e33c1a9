// A request's routes, with what a person needs to tell why one is wrong and to correct it.
import { destinationIn, destinationOf, routeKey } from "@village/core/judges/evaluate"
import { actionsOf, type JudgeFile } from "@village/core/judges/judge"
import type { Route } from "@village/core/requests/result"
import { fileOf } from "@village/core/workspace/judge-chains"
import { memberIds, type Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import { readSteps } from "@village/store/journal/steps"
import { readWorkspace } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import { routesIn, textRead } from "./past-call.ts"
import { beforeIn } from "./replay.ts"

type Destination = ReadonlyArray<string>

export interface PastRoute extends Pick<Route, "judge" | "rule" | "then"> {
  readonly step: string
  /** From 1, among the request's calls to this judge. */
  readonly call: number
  /** The rule's condition, as it was then. */
  readonly when: string | undefined
  readonly taken: Destination | undefined
  /** Undefined if the journal does not hold what the judge read. */
  readonly message: string | undefined
  /** Where a case may expect it to go. There are none if the judge has since gone, or has no valid file. */
  readonly choices: ReadonlyArray<Destination>
}

/** Those that today's rules can reach come first. */
function choicesFor(workspace: Workspace, judge: string, file: JudgeFile, checksAnswer: boolean): Array<Destination> {
  const reachable = actionsOf(file).flatMap(({ action }) => (action.to.length > 0 ? [action.to] : []))
  const actions = checksAnswer ? (["accept", "retry", "return"] as const) : (["return"] as const)
  const others = memberIds(workspace).flatMap((id) => (id === judge ? [] : [[id]]))
  const all = [...reachable, ...actions.map((action) => destinationOf({ do: action, to: [] })), ...others]
  return [...new Map(all.map((to) => [routeKey(to), to])).values()]
}

export const pastRoutes = Effect.fnUntraced(function* (
  store: Store,
  today: Workspace,
  request: StoredRequest,
): Effect.fn.Return<ReadonlyArray<PastRoute>, JournalError> {
  const steps = yield* readSteps(store, request.id)
  const routes = routesIn(steps)
  if (routes.length === 0) return []
  const files = yield* readWorkspace(store, request.workspace)
  const ofJudges = [...Map.groupBy(routes, ({ judge }) => judge)].flatMap(([judge, calls]) => {
    const before = beforeIn(files, judge).file
    const now = fileOf(today.judges, judge)
    return calls.map((route, index) => ({ route, call: index + 1, before, now }))
  })
  return ofJudges
    .toSorted((a, b) => a.route.seq - b.route.seq)
    .map(({ route, call, before, now }) => {
      const { judge, step, rule, then, outcome, attempt } = route
      return {
        judge,
        step,
        call,
        rule,
        when: typeof rule === "number" ? before?.rules[rule - 1]?.when : undefined,
        taken: outcome === "undecided" ? undefined : destinationIn(route),
        then,
        message: textRead(request, steps, route)?.message,
        choices: now ? choicesFor(today, judge, now, attempt !== undefined) : [],
      }
    })
})
