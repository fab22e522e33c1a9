// A mount stays with the file that it was put on. An editor saves by replacing the file, which leaves the path unprotected.
import { renameSync, watch } from "node:fs"
import path from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { entryAt } from "../fence/disk.ts"
import { SandboxFailure } from "./confinement.ts"
import { isEmpty } from "./guarded-paths.ts"
import type { Layout } from "./layout.ts"

/** Not deleted, since it may be a person who made it while the program ran. */
function setAside(file: string): void {
  try {
    renameSync(file, `${file}.set-aside-${Date.now()}`)
  } catch (error) {
    if (entryAt(file)) throw error
  }
}

/** Calls `onBreach` as soon as a fenced path is replaced. The function returned checks again, and names the path. */
export const watchFence = Effect.fnUntraced(function* (
  { watched, forbidden }: Layout,
  onBreach: () => void,
): Effect.fn.Return<() => SandboxFailure | undefined, SandboxFailure, Scope.Scope> {
  const inodes = new Map(watched.map((file) => [file, entryAt(file)?.ino]))
  let replaced: string | undefined
  // Another sandbox may put an empty file where one was missing, which uncovers nothing until it is filled.
  const standsIn = (file: string) => inodes.get(file) === undefined && !forbidden.includes(file) && isEmpty(file)
  const look = (files: ReadonlyArray<string>) =>
    (replaced ??= files.find((file) => entryAt(file)?.ino !== inodes.get(file) && !standsIn(file)))

  yield* Effect.addFinalizer(() => Effect.sync(() => forbidden.forEach(setAside)))
  for (const [dir, files] of Map.groupBy(watched, (file) => path.dirname(file))) {
    if (!entryAt(dir)) continue
    yield* Effect.acquireRelease(
      Effect.try({
        try: () => watch(dir, { persistent: false }, () => look(files) && onBreach()).on("error", onBreach),
        catch: (error) => new SandboxFailure({ message: `The fence cannot be watched: ${String(error)}` }),
      }),
      (watcher) => Effect.sync(() => watcher.close()),
    )
  }

  return () => {
    const file = look(watched)
    if (file === undefined) return undefined
    const aside = forbidden.includes(file)
      ? " Only a person may make it, so `.set-aside-<time>` was added to its name."
      : ""
    return new SandboxFailure({
      message: `It was stopped, because the fenced path ${file} changed while it ran.${aside}`,
    })
  }
})
