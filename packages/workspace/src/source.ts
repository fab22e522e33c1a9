import type { Invalid } from "@village/core/problems/problem"
import { workspaceFrom } from "@village/core/workspace/assemble"
import type { Workspace, WorkspaceFiles } from "@village/core/workspace/workspace"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import { loadWorkspace } from "./load.ts"
import { reload } from "./reload.ts"
import { watchWorkspace } from "./watch.ts"

export interface WorkspaceSource {
  /** The workspace as it was when it was opened. Later ones keep its `env`, so `auto` never changes its choice. */
  readonly first: Workspace
  /** The workspace for a request that starts now: the same object for as long as nothing changes. */
  readonly current: Effect.Effect<Workspace>
  /** What `current` last gave, for whoever cannot wait. In a daemon it is at most a few seconds old. */
  readonly latest: () => Workspace
  /** Goes up whenever the folder may have changed. Until then, what was found in it can be trusted. */
  readonly edition: () => number
  /** By path: the files whose text on disk was not taken into what `current` last gave, and why. */
  readonly broken: () => ReadonlyMap<string, Invalid>
  /** The workspace that a stored request first saw, with today's keys. */
  readonly restore: (files: WorkspaceFiles) => Result.Result<Workspace, Invalid>
}
export const WorkspaceSource = Context.Service<WorkspaceSource>("village/WorkspaceSource")

export interface SourceOptions {
  /** Whether edits apply while the village is open. */
  readonly watch: boolean
  /** An edit broke `file`, and was not taken. Called once for each such edit. */
  readonly onBroken?: ((file: string, error: Invalid) => void) | undefined
}

/** Watchers miss edits on network drives and behind links, so the files are also read again when this old. */
const TRUSTED_MS = 2000

// A save that has returned is already in the kernel's queue. Two turns of the event loop always include a poll of it.
const letWatchersFire = Effect.callback<void>((resume) => {
  setImmediate(() => setImmediate(() => resume(Effect.void)))
})

export const openWorkspace = Effect.fnUntraced(function* (
  dir: string,
  { watch, onBroken }: SourceOptions,
): Effect.fn.Return<WorkspaceSource, Invalid, Scope.Scope> {
  const first = yield* loadWorkspace(dir)
  return {
    first,
    restore: (files) => workspaceFrom(first.dir, files, first.env),
    ...(watch
      ? yield* following(first, onBroken)
      : { current: Effect.succeed(first), latest: () => first, edition: () => 0, broken: () => new Map() }),
  }
})

const following = Effect.fnUntraced(function* (
  first: Workspace,
  onBroken: SourceOptions["onBroken"],
): Effect.fn.Return<Pick<WorkspaceSource, "current" | "latest" | "edition" | "broken">, never, Scope.Scope> {
  let workspace = first
  let reported: ReadonlyMap<string, Invalid> = new Map()
  let touched = true
  let edition = 0
  let readAt: number | undefined
  let unwatch: (() => void) | undefined
  yield* Effect.addFinalizer(() => Effect.sync(() => unwatch?.()))

  function refresh(): void {
    // Watchers only save later requests from reading, so the first request does not wait for them.
    const watches = readAt !== undefined
    // Watch before reading, so that no edit is missed between the two. Folders may have been added or removed.
    if (watches && touched) {
      unwatch?.()
      unwatch = watchWorkspace(workspace, () => (touched = true))
    }
    const next = reload(workspace)
    for (const [file, error] of next.broken) if (reported.get(file)?.message !== error.message) onBroken?.(file, error)
    // A new servant or judge has a folder that nothing watches yet.
    touched = !watches || next.workspace.world !== workspace.world
    workspace = next.workspace
    reported = next.broken
    readAt = performance.now()
    edition++
  }

  const current = Effect.map(letWatchersFire, () => {
    if (touched || performance.now() - (readAt ?? 0) > TRUSTED_MS) refresh()
    return workspace
  })
  return { current, latest: () => workspace, edition: () => edition, broken: () => reported }
})
