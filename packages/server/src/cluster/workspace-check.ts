// Daemons should have the same workspace, or what a request does would depend on which of them took it.
import type { VillageEvent } from "@village/core/events/event"
import type { Workspace } from "@village/core/workspace/workspace"
import { inBackground } from "@village/runtime/state/background"
import { workspaceDigest } from "@village/store/journal/workspaces"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Bus } from "./bus.ts"

const TELL_MS = 2000

const digestFor = ({ files }: Workspace): string => workspaceDigest(files).slice(0, 8)

/** Reports each difference once, when it is heard for the second time: an edit does not reach all daemons at once. */
export function compareWorkspaces(
  source: WorkspaceSource,
  bus: Bus,
  self: string,
  announce: (event: VillageEvent) => void,
): Effect.Effect<void, never, Scope.Scope> {
  let ours = digestFor(source.first)
  const differences = new Map<string, { readonly pair: string; readonly heard: number }>()

  bus.hear((note) => {
    if (note.kind !== "workspace" || note.daemon === self) return
    const { daemon, digest: theirs } = note
    if (theirs === ours) return void differences.delete(daemon)
    const pair = `${ours} ${theirs}`
    const known = differences.get(daemon)
    const heard = known?.pair === pair ? known.heard + 1 : 1
    differences.set(daemon, { pair, heard })
    if (heard === 2) announce({ event: "workspace differs", daemon, ours, theirs })
  })

  return inBackground(
    TELL_MS,
    Effect.map(source.current, (workspace) => {
      ours = digestFor(workspace)
      bus.post({ kind: "workspace", daemon: self, digest: ours })
    }),
  )
}
