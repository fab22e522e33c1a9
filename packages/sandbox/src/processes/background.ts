// The file tools check a path and then use it, outside any sandbox. A process in the background could swap a folder for
// a link between the two, so it is paused meanwhile.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { isWithin, realPath } from "../fence/disk.ts"
import type { ProcessTree } from "./process-tree.ts"
import { readOfProcess } from "./tree-members.ts"

interface Writer {
  readonly tree: ProcessTree
  readonly folders: ReadonlyArray<string>
  /** How many calls need it paused. */
  pauses: number
}

const writers = new Set<Writer>()

/** A process that is held in the kernel, as by a slow disk, is not waited for beyond this. */
const MAX_TRIES = 200

/** Notes that a tree can write in these folders, until the scope closes. */
export function noteWriter(tree: ProcessTree, folders: ReadonlyArray<string>): Effect.Effect<void, never, Scope.Scope> {
  const writer = { tree, folders: folders.map(realPath), pauses: 0 }
  return Effect.acquireRelease(
    Effect.sync(() => writers.add(writer)),
    () => Effect.sync(() => writers.delete(writer)),
  )
}

function signal(pids: ReadonlyArray<number>, name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name)
    } catch {
      // It has ended.
    }
  }
}

const isRunning = (pid: number): boolean => /^State:\s+[RSD]/m.test(readOfProcess(pid, "status"))

/** A signal takes a moment, in which a process may start another. */
async function pause(writer: Writer): Promise<void> {
  writer.pauses++
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const running = writer.tree.members().filter(isRunning)
    if (running.length === 0) return
    signal(running, "SIGSTOP")
    await new Promise((resolve) => setTimeout(resolve, 1))
  }
}

function resume(writer: Writer): void {
  if (--writer.pauses === 0) signal(writer.tree.members(), "SIGCONT")
}

export function withWritersPaused<A, E>(folder: string, work: Effect.Effect<A, E>): Effect.Effect<A, E> {
  return Effect.suspend(() => {
    if (writers.size === 0) return work
    const real = realPath(folder)
    const overlaps = (other: string) => isWithin(other, real) || isWithin(real, other)
    const near = [...writers].filter(({ folders }) => folders.some(overlaps))
    return Effect.acquireUseRelease(
      Effect.promise(() => Promise.all(near.map(pause))),
      () => work,
      () => Effect.sync(() => near.forEach(resume)),
    )
  })
}
