// Which of a request's deliveries must not run together. A turn reads a file in one round and writes it in the next, so
// the lock that each tool call takes cannot keep two writers from losing an update.
//
// There are two stages. Before it has a place in an inbox, a delivery waits for those of its own request that come first.
// When its turn comes, it takes the folder from whoever is still using it.
import { type Delivery, waiterOf } from "@village/core/delivery/delivery"
import { mayWrite } from "@village/core/world/may-write"
import { hasGateOn } from "@village/core/world/world"
import { isWithin, realPath } from "@village/sandbox/fence/disk"
import { isUnder } from "@village/store/journal/steps"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Function from "effect/Function"
import { FolderUses } from "../state/folder-uses.ts"
import type { RunningRequest } from "../state/running.ts"
import { workDirOf } from "../state/turn.ts"

const realFolders = Function.memoize<RunningRequest, Map<string, string>>(() => new Map())

function folderOf(request: RunningRequest, { to }: Delivery): string | undefined {
  const servant = request.workspace.servants.get(to)
  const workDir = servant && workDirOf(request, servant)
  if (workDir === undefined) return undefined
  const known = realFolders(request)
  if (!known.has(workDir)) known.set(workDir, realPath(workDir))
  return known.get(workDir)
}

/**
 * Two writers clash anywhere in the request, unless one was asked by the other. A reader and a writer clash only when one
 * turn sent for both, since only then has anybody said which of them comes first. `takeFolder` keeps the rest apart.
 */
function clash(request: RunningRequest, delivery: Delivery, other: Delivery): boolean {
  if (isUnder(delivery.step, other.step)) return false
  const writers = [delivery, other].filter(({ to }) => !request.workspace.servants.get(to)?.readOnly).length
  if (writers < (delivery.message.from === other.message.from ? 1 : 2)) return false
  const ours = folderOf(request, delivery)
  const theirs = folderOf(request, other)
  return ours !== undefined && theirs !== undefined && (isWithin(ours, theirs) || isWithin(theirs, ours))
}

/** A delivery that must end before this one is admitted. Admissions are stored, so the order outlasts a crash. */
export function deliveryAhead(request: RunningRequest, delivery: Delivery): Delivery | undefined {
  if ((request.tickets.size === 0 && !request.held?.size) || folderOf(request, delivery) === undefined) return undefined
  for (const { delivery: other, asideFor } of request.tickets.values())
    if (asideFor === undefined && clash(request, delivery, other)) return other
  // Only those of its own sender: any other may be waiting for the very writer that sends this one.
  for (const { delivery: other } of request.held?.values() ?? []) {
    if (other.step === delivery.step) break
    if (other.message.from === delivery.message.from && clash(request, delivery, other)) return other
  }
  return undefined
}

/** The servant that comes to wait on another by waiting for the folder. It waits for its own deliveries anyway. */
export const folderWaiter = (delivery: Delivery, behind: Delivery): string | undefined =>
  delivery.message.from === behind.message.from ? undefined : waiterOf(delivery)

/** Waits until `behind` has ended. The wait is in the conversation's graph, so no delivery can close a circle through it. */
export function holdBehind(request: RunningRequest, delivery: Delivery, behind: Delivery): Effect.Effect<void> {
  const { conversation, waiting } = request
  const waiter = folderWaiter(delivery, behind)
  const released = Deferred.makeUnsafe<void>()
  function release(): void {
    if (Deferred.isDoneUnsafe(released)) return
    if (waiter !== undefined) conversation.waits.remove(waiter, behind.to)
    Deferred.doneUnsafe(released, Exit.void)
  }
  if (waiter !== undefined) conversation.waits.add(waiter, behind.to)
  request.held ??= new Map()
  request.held.set(delivery.step, { delivery, behind, release })
  return waiting.idle(Deferred.await(released))
}

/**
 * A verdict is on a whole folder, so with a gate on, requests take turns in it too. Without one they do not: a batch or a
 * daemon whose servant has a work folder would serve one request at a time.
 */
export const folderUsesOf = (request: RunningRequest): FolderUses =>
  (request.folders ??= hasGateOn(request.workspace.world) ? request.runtime.folders : new FolderUses())

/** Waits until a turn may work in its folder: when it begins, and again after its own deliveries. */
export function takeFolder(request: RunningRequest, delivery: Delivery): Effect.Effect<void> {
  const { workspace, tickets } = request
  const { step, to, via } = delivery
  const folder = folderOf(request, delivery)
  // A reconsideration has no tools, and a turn that has stepped aside is only being replayed.
  if (folder === undefined || via === "review" || tickets.get(step)?.asideFor !== undefined) return Effect.void
  return folderUsesOf(request).take(request, step, { folder, writes: mayWrite(workspace.servants.get(to)!) })
}

/** The delivery at `step` is over. Those behind it look again, in the order in which they came. */
export function releaseFolder(request: RunningRequest, step: string): void {
  const { held, journal, folders } = request
  folders?.leave(request, step)
  if (!held) return
  held.get(step)?.release()
  held.delete(step)
  // A turn that a shutdown cut short will be resumed, and must find its folder as it left it.
  if (journal.suspended) return
  for (const { behind, release } of held.values()) if (behind.step === step) release()
}
