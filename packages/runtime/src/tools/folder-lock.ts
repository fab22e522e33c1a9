import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import type { TurnCall } from "../state/turn.ts"
import type { Tool, ToolAction } from "./tool.ts"

const READERS = 1 << 20
const locks = new Map<string, { readonly entry: Semaphore.Semaphore; readonly permits: Semaphore.Semaphore }>()

/** A work folder's lock: shared to read, exclusive to write. One who waits holds the entry, so readers cannot starve a writer. */
export function withFolderLock<A, E>(
  folder: string,
  exclusive: boolean,
  work: Effect.Effect<A, E>,
): Effect.Effect<A, E> {
  let lock = locks.get(folder)
  if (!lock) locks.set(folder, (lock = { entry: Semaphore.makeUnsafe(1), permits: Semaphore.makeUnsafe(READERS) }))
  const { entry, permits } = lock
  return exclusive
    ? entry.withPermit(permits.withPermits(READERS)(work))
    : Effect.andThen(entry.withPermit(Effect.void), permits.withPermit(work))
}

/** The tool, holding its work folder's lock for each call and for no longer: an approval comes before it. */
export const locking = (tool: Tool<TurnCall>): Tool<TurnCall> => ({
  name: tool.name,
  description: tool.description,
  respell: tool.respell,
  // The tool makes them on first use.
  get parameters() {
    return tool.parameters
  },
  prepare: (args, call) =>
    Result.map(tool.prepare(args, call), (action) => {
      const { workDir, turn } = call
      if (workDir === undefined) return action
      const holding: ToolAction["holding"] = (run) =>
        turn.clock.whileQueued((work) => withFolderLock(workDir, action.access === "write", work), run)
      return { ...action, holding }
    }),
})
