import { knownHosts } from "@village/core/http/retry"
import { uptimeOn } from "@village/core/time/uptime"
import { Store } from "@village/store/journal/journal"
import { storeLesson } from "@village/store/journal/lessons"
import { WorkspaceSource } from "@village/workspace/source"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { dailyBudgets, sharedCostBudget } from "../budget/shared.ts"
import { judgeMembers } from "../members/judge.ts"
import { personMembers } from "../members/person.ts"
import { modelMembers } from "../members/servant.ts"
import { Models } from "../models/models.ts"
import { openAfterwards } from "../state/afterwards.ts"
import { watchDeadlines } from "../state/deadlines.ts"
import { Events } from "../state/events.ts"
import { FolderUses } from "../state/folder-uses.ts"
import { lookUpAmong, type MemberKind } from "../state/member.ts"
import { Quarantine } from "../state/quarantine.ts"
import type { Runtime } from "../state/running.ts"
import type { ToolSources } from "../tools/tool.ts"
import { modelSetups } from "../turns/setup.ts"

/** What is plugged into the engine. */
export interface Features extends Pick<Runtime, "hooks" | "snapshots" | "log" | "ownTools"> {
  readonly tools: ToolSources
  /** Besides judges, people, and servants that are models. */
  readonly members: ReadonlyArray<MemberKind>
}

/** The services are looked up here, once, so that no request pays for finding them. */
export const makeRuntime = Effect.fnUntraced(function* ({
  hooks,
  snapshots,
  log,
  ownTools,
  tools,
  members,
}: Features): Effect.fn.Return<Runtime, never, Store | Models | Events | WorkspaceSource | Scope.Scope> {
  const clock = yield* Clock.Clock
  const store = yield* Store
  return {
    source: yield* WorkspaceSource,
    store,
    models: yield* Models,
    events: yield* Events,
    addLesson: (taught) => storeLesson(store, taught),
    runAfterwards: yield* openAfterwards,
    hooks,
    snapshots,
    log,
    ownTools,
    members: lookUpAmong([modelMembers(modelSetups(tools)), judgeMembers, personMembers, ...members]),
    now: () => clock.currentTimeMillisUnsafe(),
    uptime: uptimeOn(clock),
    hostAt: knownHosts(),
    within: yield* watchDeadlines,
    folders: new FolderUses(),
    quarantine: new Quarantine(),
    sharedCostBudget: (cost) => sharedCostBudget(store, cost),
    dailyBudget: dailyBudgets(store),
  }
})
