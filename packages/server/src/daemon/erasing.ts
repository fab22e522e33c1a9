// Finishing a deletion rewrites the journal's file, and the daemon does nothing else meanwhile. So that no caller can stall
// it at will, those that callers ask for get a small share of its time, and the rest wait to be finished together.
import * as fs from "node:fs"
import * as path from "node:path"
import { uptimeOn } from "@village/core/time/uptime"
import { dataFolderOf } from "@village/store/files/data-folder"
import type { JournalError } from "@village/store/journal/database"
import type { Deleting } from "@village/village/deletion/deletion"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"

export interface Erasing {
  /** Finishes at once if the share allows. Otherwise the rows are only zeroed, and `tick` does the rest. */
  readonly finish: Deleting["finish"]
  readonly tick: Effect.Effect<void, JournalError>
}

/** They get one part in this many. */
const SHARE = 100
/** Time that was not used is saved up to this much, so a small journal is nearly always rewritten at once. */
const SAVED_MS = 1000
const LONGEST_REST_MS = 3_600_000

export const openErasing = Effect.fnUntraced(function* ({
  dir,
  store,
  finish,
}: Pick<Deleting, "dir" | "store" | "finish">): Effect.fn.Return<Erasing> {
  const uptime = uptimeOn(yield* Clock.Clock)
  const oneAtATime = Semaphore.makeUnsafe(1).withPermits(1)
  // Tells the next daemon what this one left to do. A disk too full to take it must not stop a deletion.
  const reminder = path.join(dataFolderOf(dir), "unerased")
  let isOwed = fs.existsSync(reminder)
  let restsUntil = -Infinity

  const isDue = (): boolean => isOwed && uptime() >= restsUntil
  const rewrite = Effect.gen(function* () {
    const began = uptime()
    const outcome = yield* Effect.exit(finish("thorough"))
    const rest = Math.min(LONGEST_REST_MS, (uptime() - began) * SHARE)
    restsUntil = Math.max(restsUntil, began - SAVED_MS * SHARE) + rest
    yield* outcome
    isOwed = false
    yield* Effect.ignore(Effect.try(() => fs.rmSync(reminder)))
  })

  return {
    finish: Effect.fnUntraced(function* (effort) {
      if (effort === "thorough") {
        isOwed = true
        yield* Effect.ignore(Effect.try(() => fs.writeFileSync(reminder, "")))
      }
      if (isDue()) yield* rewrite
      else if (store.file) yield* store.file.erase("log")
    }, oneAtATime),
    tick: oneAtATime(Effect.suspend(() => (isDue() ? rewrite : Effect.void))),
  }
})
