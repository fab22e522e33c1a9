// Which processes belong to a program, as Linux's /proc tells it.
import { readFileSync } from "node:fs"
import { entriesOf } from "../fence/disk.ts"

/** Empty once the process has ended. */
export function readOfProcess(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1")
  } catch {
    return ""
  }
}

/** Gives a way to list the processes that descend from `leader` or are in its session. Other systems list none. */
export function treeMembers(leader: number): () => ReadonlyArray<number> {
  // A process never changes trees, so each is read only once.
  let known = new Map<number, boolean>()

  function isMember(pid: number): boolean | undefined {
    if (pid === 0) return false
    if (known.has(pid)) return known.get(pid)
    const stat = readOfProcess(pid, "stat")
    if (stat === "") return undefined
    // The name comes first, in brackets, and may hold anything.
    const [, parent = 0, , session] = stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ", 4)
      .map(Number)
    const belongs = session === leader || isMember(parent)
    if (belongs !== undefined) known.set(pid, belongs)
    return belongs
  }

  return () => {
    const running = new Set(entriesOf("/proc").flatMap(({ name }) => Number(name) || []))
    known = new Map(known.entries().filter(([pid]) => running.has(pid)))
    return [...running].filter(isMember)
  }
}
