// Who is at work in which folder, in one request or in many. A writer has its folder alone, and readers share one.
//
// Whoever is working waits for no folder and no inbox, so a wait for them always ends. A turn that waits for its
// deliveries is not working. A reader's folder is then free, while a writer keeps its own for those that it asked. Only
// such a kept folder can be part of a circle of waits, and it is then given to the one who closes the circle.
import { isWithin } from "@village/sandbox/fence/disk"
import { isUnder } from "@village/store/journal/steps"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Waiting } from "./waiting.ts"

/** As much of a running request as matters here. */
interface Owner {
  readonly conversation: { readonly id: string }
  readonly waiting: Waiting
  readonly journal: { readonly suspended: boolean }
}

export interface FolderClaim {
  /** Its real path. */
  readonly folder: string
  readonly writes: boolean
}

interface Use extends FolderClaim {
  readonly request: Owner
  readonly step: string
  isWorking: boolean
  /** A writer's, from when it first gets the folder. */
  isKept: boolean
  granted?: Deferred.Deferred<void>
}

const encloses = (outer: Use, inner: Use): boolean => outer.request === inner.request && isUnder(inner.step, outer.step)

const clash = (use: Use, other: Use): boolean =>
  use !== other &&
  (use.writes || other.writes) &&
  !encloses(other, use) &&
  (isWithin(use.folder, other.folder) || isWithin(other.folder, use.folder))

export class FolderUses {
  /** By request, and then by step. */
  readonly #uses = new Map<Owner, Map<string, Use>>()
  /** Those that are working or kept. */
  readonly #holders = new Set<Use>()
  /** In the order of their coming. */
  readonly #waiters = new Set<Use>()

  /** Waits until the work at `step` may use the folder. It does so until it `pause`s or `leave`s. */
  take(request: Owner, step: string, claim: FolderClaim): Effect.Effect<void> {
    const own = this.#uses.get(request) ?? new Map<string, Use>()
    const use = own.get(step) ?? { ...claim, request, step, isWorking: false, isKept: false }
    if (use.isWorking) return Effect.void
    this.#uses.set(request, own.set(step, use))
    request.waiting.alsoOnStalled = this.#admit
    use.granted = Deferred.makeUnsafe()
    this.#waiters.add(use)
    this.#admit()
    return use.isWorking ? Effect.void : request.waiting.idle(Deferred.await(use.granted))
  }

  /** The turns above `step` now wait for it. */
  pause(request: Owner, step: string): void {
    const own = this.#uses.get(request)
    if (!own) return
    for (const use of own.values()) {
      if (!isUnder(step, use.step)) continue
      use.isWorking = false
      if (!use.isKept) this.#holders.delete(use)
    }
    this.#admit()
  }

  leave(request: Owner, step: string): void {
    const own = this.#uses.get(request)
    const use = own?.get(step)
    if (!own || !use) return
    own.delete(step)
    if (own.size === 0) this.#uses.delete(request)
    this.#holders.delete(use)
    this.#waiters.delete(use)
    this.#admit()
  }

  /** The turns above `step` give up their folders, until they `take` them again. */
  leaveAbove(request: Owner, step: string): void {
    for (const above of this.#uses.get(request)?.keys() ?? []) if (isUnder(step, above)) this.leave(request, above)
  }

  readonly #admit = (): void => {
    const admitted: Array<Use> = []
    // Those that wait for someone who is working. Nobody overtakes them, or readers could keep a writer out for ever.
    const queue: Array<Use> = []
    for (const use of this.#waiters) {
      if (use.request.journal.suspended) continue
      const ahead = this.#holders
        .values()
        .filter((other) => clash(use, other))
        .toArray()
      if (ahead.some(({ isWorking }) => isWorking)) queue.push(use)
      else if (ahead.every((keeper) => this.#isStuckOn(keeper, use)) && !this.#overtakes(use, queue)) {
        use.isWorking = true
        use.isKept = use.writes
        this.#waiters.delete(use)
        this.#holders.add(use)
        admitted.push(use)
      }
    }
    // Last, since a fiber may resume at once and come back in here.
    for (const { granted } of admitted) if (granted) Deferred.doneUnsafe(granted, Exit.void)
  }

  #overtakes(use: Use, queue: ReadonlyArray<Use>): boolean {
    const isLent = this.#holders.values().some((keeper) => encloses(keeper, use))
    return !isLent && queue.some((earlier) => clash(use, earlier))
  }

  /** Whether a keeper cannot go on, and may be waiting for `use`. Requests of one conversation can wait through its inboxes. */
  #isStuckOn({ request }: Use, use: Use): boolean {
    if (!request.waiting.isStalled) return false
    const reached = new Set([request.conversation.id])
    for (const conversation of reached)
      for (const waiter of this.#waiters) {
        if (waiter.request.conversation.id !== conversation) continue
        for (const other of this.#holders)
          if (!other.isWorking && clash(waiter, other)) reached.add(other.request.conversation.id)
      }
    return reached.has(use.request.conversation.id)
  }
}
