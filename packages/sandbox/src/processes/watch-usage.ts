// The limits on a program's memory and processes. The kernel's own do not serve: one on address space breaks Node, Go
// and the JVM, which reserve far more than they use, one on processes spares root, and control groups need privileges.
import { statfsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Scope from "effect/Scope"
import type { UsageLimits } from "./confinement.ts"
import type { ProcessTree } from "./process-tree.ts"
import { readOfProcess } from "./tree-members.ts"

const LOOK_EVERY_MS = 100

/** Quick to read, but pages that several processes share count once for each. */
const RESIDENT = { file: "status", fields: /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm }
const PROPORTIONAL = { file: "smaps_rollup", fields: /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm }

const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((total, n) => total + n, 0)

function kibOf(pid: number, { file, fields }: typeof RESIDENT): number {
  return sum(Array.from(readOfProcess(pid, file).matchAll(fields), ([, kib]) => Number(kib)))
}

/** A sandbox's scratch folders are held in memory. They are seen through a process that is inside it. */
function kibInFolders(members: ReadonlyArray<number>, folders: ReadonlyArray<string>): number {
  const inside = members.find((pid) => !["", "bwrap\n"].includes(readOfProcess(pid, "comm")))
  const usedIn = (folder: string): number => {
    const { blocks, bfree, bsize } = statfsSync(`/proc/${inside}/root${folder}`)
    return ((blocks - bfree) * bsize) / 1024
  }
  return inside === undefined
    ? 0
    : sum(folders.flatMap((folder) => Result.getOrUndefined(Result.try(() => usedIn(folder))) ?? []))
}

function excessOf(
  members: ReadonlyArray<number>,
  { memoryMb, processes }: UsageLimits,
  foldersInMemory: ReadonlyArray<string>,
): string | undefined {
  if (members.length > processes) return `more than ${processes} processes (maxProcesses)`
  const room = memoryMb * 1024 - kibInFolders(members, foldersInMemory)
  const isOver =
    sum(members.map((pid) => kibOf(pid, RESIDENT))) > room &&
    // A process can close the exact figure to us.
    sum(members.map((pid) => kibOf(pid, PROPORTIONAL) || kibOf(pid, RESIDENT))) > room
  return isOver ? `more than ${memoryMb} MiB of memory (maxMemoryMb)` : undefined
}

/** Kills the whole tree once it passes a limit. The function returned then gives a line that says which. */
export const watchUsage = Effect.fnUntraced(function* (
  tree: ProcessTree,
  allowed: UsageLimits | undefined,
  foldersInMemory: ReadonlyArray<string> = [],
): Effect.fn.Return<() => string, never, Scope.Scope> {
  let excess: string | undefined
  if (allowed && process.platform === "linux") {
    const look = (): void => {
      excess ??= excessOf(tree.members(), allowed, foldersInMemory)
      if (excess) tree.kill()
    }
    const timer = setInterval(look, LOOK_EVERY_MS).unref()
    yield* Effect.addFinalizer(() => Effect.sync(() => clearInterval(timer)))
  }
  return () => (excess ? `[It was stopped, because it used ${excess}.]\n` : "")
})
