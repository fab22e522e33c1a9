// The composition root: the one place that knows which implementation stands behind each part.
import * as path from "node:path"
import type { EventRecord, VillageEvent } from "@village/core/events/event"
import { formatProblem, type Invalid, type Problem } from "@village/core/problems/problem"
import { judgeStatus } from "@village/core/workspace/judge-status"
import type { Workspace } from "@village/core/workspace/workspace"
import { gateHooks } from "@village/gates/hooks"
import { Models } from "@village/runtime/models/models"
import { makeRuntime } from "@village/runtime/requests/make-runtime"
import { makeRequests, type Requests } from "@village/runtime/requests/submit"
import type { Village } from "@village/runtime/requests/village"
import { inBackground } from "@village/runtime/state/background"
import { Events, openEvents } from "@village/runtime/state/events"
import type { Runtime } from "@village/runtime/state/running"
import type { Tool } from "@village/runtime/tools/tool"
import { trashFolder } from "@village/sandbox/fence/fenced-paths"
import { dataFolderOf } from "@village/store/files/data-folder"
import { DAEMONS } from "@village/store/journal/database"
import { Store, makeStore } from "@village/store/journal/journal"
import type { Origin } from "@village/store/journal/requests"
import { findItem, listInbox } from "@village/store/journal/waits"
import { logFolderOf, openLog } from "@village/store/log/log-file"
import type { Postgres } from "@village/store/postgres/database"
import { programMembers } from "@village/tools/commands/program-member"
import { removeTmpAtRequestEnd, sweepTmp } from "@village/tools/commands/request-tmp"
import { withInstructions } from "@village/tools/instructions/with-instructions"
import { openMcp } from "@village/tools/mcp/offer"
import { openSnapshots } from "@village/tools/snapshots/open"
import { skippedCases } from "@village/workspace/cases"
import { loadWorkspace } from "@village/workspace/load"
import { openWorkspace, WorkspaceSource } from "@village/workspace/source"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { unlearning } from "../deletion/unlearning.ts"
import { enabledTools } from "../tools/built-in.ts"
import { idleToolSettings } from "../tools/inspect.ts"
import { openDatabase } from "./journal.ts"
import { openModelsWith } from "./models.ts"

const OTLP_ENDPOINTS = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]
const HOUR_MS = 3_600_000

type ShareRequests = (
  runtime: Runtime,
  postgres: Postgres,
  announce: (event: VillageEvent) => void,
) => Effect.Effect<Requests, Invalid, Scope.Scope>

export interface OpenOptions {
  /** `daemon` leaves unfinished requests to be resumed when the village closes. The default cancels them. */
  readonly origin?: Origin | undefined
  /** With the journal in PostgreSQL, runs the requests in place of this process alone. A daemon joins its cluster here. */
  readonly shareRequests?: ShareRequests | undefined
  /** Whether edits to the workspace apply while it is open. */
  readonly watch?: boolean | undefined
  /** An edit broke `file`, and was not taken. */
  readonly onBroken?: ((file: string, error: Invalid) => void) | undefined
  /** Trouble that belongs to no request. By default it is a warning of the process. */
  readonly onWarning?: ((message: string) => void) | undefined
  /** Subscribed before anything else happens, so it gets the events of start-up too. */
  readonly onEvent?: ((record: EventRecord) => void) | undefined
  /** The person's own tools, for the servants that name them. */
  readonly tools?: ReadonlyArray<Tool> | undefined
}

function inactiveJudges(workspace: Workspace): Array<VillageEvent> {
  return [...workspace.judges.values()].flatMap((judge) => {
    const status = judgeStatus(workspace, judge)
    if (status.status === "active") return []
    const targets = status.status === "missing_targets" && { targets: status.targets }
    return [{ event: "judge disabled", judge: judge.id, reason: status.status, ...targets }]
  })
}

/** Settings and cases that have no effect. They are warned of at start-up. */
const passedOver = (workspace: Workspace, tools: ReadonlyArray<Tool>): Array<Problem> => [
  ...idleToolSettings(
    workspace,
    tools.map(({ name }) => name),
  ),
  ...skippedCases(workspace),
]

/** Sweeps at start-up and then each hour. One that fails, as on a full disk, is simply made again the next hour. */
const keepRetention = Effect.fnUntraced(function* (
  source: WorkspaceSource,
  store: Store,
  models: Models,
  now: () => number,
) {
  const { dir, world } = yield* source.current
  if (world.retentionDays === undefined) return
  const { sweep } = yield* Effect.promise(() => import("@village/store/journal/retention"))
  const folders = [logFolderOf(dataFolderOf(dir)), path.join(dir, trashFolder)]
  const sweeping = sweep(store, { days: world.retentionDays, now: now(), folders, onDisk: loadWorkspace(dir) })
  yield* Effect.ignore(unlearning(store, dir, models, sweeping))
})

/** Runs the village in `dir` for as long as the scope is open. `Models` that are provided take the place of its own. */
export const openRuntime = Effect.fnUntraced(function* (
  dir: string,
  options: OpenOptions = {},
): Effect.fn.Return<Village["Service"], Invalid, Scope.Scope> {
  const clock = yield* Clock.Clock
  const now = (): number => clock.currentTimeMillisUnsafe()
  function announce(event: VillageEvent): void {
    const record = { ...event, time: now() }
    log(record)
    events.tell(record)
  }

  const source = yield* openWorkspace(dir, {
    watch: options.watch ?? false,
    onBroken(file, error) {
      announce({ event: "reload refused", file, problems: error.problems.length })
      options.onBroken?.(file, error)
    },
  })
  const workspace = source.first
  const {
    origin = "direct",
    shareRequests,
    tools = [],
    onWarning = (message) => process.emitWarning(message),
  } = options
  const database = yield* openDatabase(workspace.dir, workspace.env, origin)
  const store = yield* makeStore(database)
  const log = yield* openLog(dataFolderOf(workspace.dir))
  const isShared = shareRequests !== undefined && "sql" in database
  const events = yield* openEvents(store, isShared ? DAEMONS : store.owner)
  if (options.onEvent) events.subscribe(options.onEvent)
  // An endpoint that only the workspace's .env names gets no headers from outside that file.
  const telemetry = [workspace.env.process, workspace.env.file].find((variables) =>
    OTLP_ENDPOINTS.some((name) => variables.has(name)),
  )
  if (telemetry) {
    const { openExporter } = yield* Effect.promise(() => import("../telemetry/exporter.ts"))
    events.subscribe(yield* openExporter(store, source, telemetry, onWarning))
  }
  for (const event of inactiveJudges(workspace)) announce(event)
  for (const problem of passedOver(workspace, tools)) onWarning(formatProblem(problem))

  const models = Option.getOrUndefined(yield* Effect.serviceOption(Models)) ?? (yield* openModelsWith(onWarning))
  const sweeping = keepRetention(source, store, models, now)
  yield* inBackground(HOUR_MS, sweeping)
  if (workspace.world.retentionDays !== undefined) yield* sweeping

  yield* removeTmpAtRequestEnd(workspace.dir, events)
  yield* sweepTmp(workspace.dir, store)
  yield* inBackground(HOUR_MS, sweepTmp(workspace.dir, store))

  const runtime = yield* makeRuntime({
    hooks: gateHooks,
    snapshots: yield* openSnapshots(workspace.dir),
    log,
    ownTools: tools.map(({ name }) => name),
    tools: { fixed: (turn) => enabledTools(turn, tools), changing: withInstructions(yield* openMcp(source)) },
    members: [programMembers],
  }).pipe(
    Effect.provideService(WorkspaceSource, source),
    Effect.provideService(Store, store),
    Effect.provideService(Events, events),
    Effect.provideService(Models, models),
  )
  const requests = yield* isShared ? shareRequests(runtime, database, announce) : makeRequests(runtime, origin)
  return {
    ...requests,
    inbox: (filter) => Effect.andThen(requests.passOnOverdue, listInbox(store, filter)),
    item: (id) => findItem(store, id),
    events,
    announce,
    source,
    store,
    snapshots: runtime.snapshots,
    models,
  }
})
