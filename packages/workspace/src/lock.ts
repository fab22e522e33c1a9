import fs from "node:fs"
import path from "node:path"
import { fileProblem } from "@village/core/problems/file-problem"
import type { Invalid } from "@village/core/problems/problem"
import * as Effect from "effect/Effect"
import { constVoid } from "effect/Function"

// It waits for longer than it takes the lock of a process that was killed to go stale.
const LOCK_OPTIONS = { stale: 10_000, retries: { retries: 300, minTimeout: 20, maxTimeout: 100, randomize: true } }

/** The package ends the process on a SIGXFSZ that nobody else listens for. A write past a size limit must only fail. */
function loadLocking() {
  if (!process.listeners("SIGXFSZ").includes(constVoid)) process.on("SIGXFSZ", constVoid)
  return import("proper-lockfile")
}

/** Runs a read, change and write of `file` while no other process is doing the same. */
export const whileLocked = <A, E>(file: string, edit: Effect.Effect<A, E>): Effect.Effect<A, E | Invalid> =>
  Effect.acquireUseRelease(
    Effect.tryPromise({
      try: async () => {
        // The lock is a folder beside the file. Where none can be made, waiting would not help.
        fs.accessSync(path.dirname(file), fs.constants.W_OK)
        const { lock } = await loadLocking()
        return lock(file, { ...LOCK_OPTIONS, realpath: false })
      },
      catch: (cause) => fileProblem(path.basename(file), "written", cause),
    }),
    () => edit,
    (release) => Effect.promise(() => release()),
  )
