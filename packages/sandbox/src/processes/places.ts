import path from "node:path"
import { entriesOf, entryAt, isWithin, selfAndAncestors } from "../fence/disk.ts"

/** `scratch` is an empty folder of the program's own in place of what is there; `hidden` cannot be used at all. */
export type Access = "write" | "read" | "scratch" | "hidden"

/** Each mount slows the next: a thousand take bubblewrap about a second, and it refuses three thousand. */
const MAX_HIDDEN = 800
/** Past that, a folder with this many hidden paths is covered as one. */
const CROWD = 40

/** What a program can do where. A path holds for all below it, until a deeper one says otherwise. */
export class Places extends Map<string, Access> {
  /** Folders that cannot be renamed, so that what they hold cannot be moved aside and made anew, or out of sight. */
  readonly pinned = new Set<string>()

  accessOf(file: string): Access | undefined {
    return this.get(selfAndAncestors(file).find((place) => this.has(place)) ?? file)
  }

  canRead(file: string): boolean {
    const access = this.accessOf(file)
    return access === "read" || access === "write"
  }

  pin(file: string): void {
    for (const dir of selfAndAncestors(path.dirname(file))) if (this.accessOf(dir) === "write") this.pinned.add(dir)
  }

  /** Nothing can be mounted on a link, so its folder's list of names is fixed, and what the folder holds stays writable. */
  freeze(dir: string): void {
    if (this.accessOf(dir) !== "write") return
    this.pin(dir)
    this.set(dir, "read")
    for (const entry of entriesOf(dir))
      if (!entry.isSymbolicLink() && !this.has(entry.path)) this.set(entry.path, "write")
  }

  /** Hides those of `files` that can be read, but for the `granted` paths in them. Gives the paths that it covered. */
  hide(files: ReadonlyArray<string>, granted: ReadonlyArray<string>): ReadonlyArray<string> {
    const reachable = [...new Set(files)].filter((file) => {
      const entry = this.canRead(file) ? entryAt(file) : undefined
      return entry !== undefined && !entry.isSymbolicLink()
    })
    const { covers, spared } = thinOut(reachable)
    const kept = [...granted, ...spared].map((file) => [file, this.accessOf(file)] as const)
    const covered: Array<string> = []
    for (const cover of covers.toSorted((a, b) => a.length - b.length)) {
      if (!this.canRead(cover)) continue
      this.pin(cover)
      this.set(cover, "hidden")
      for (const [file, access] of kept) if (access && file !== cover && isWithin(cover, file)) this.set(file, access)
      covered.push(cover)
    }
    return covered
  }
}

/** Covers crowded folders in place of what they hold, the deepest first. A few ordinary entries in one are spared. */
function thinOut(files: ReadonlyArray<string>): { covers: ReadonlyArray<string>; spared: ReadonlyArray<string> } {
  const covers = new Set(files)
  const spared: Array<string> = []
  if (files.length <= MAX_HIDDEN) return { covers: files, spared }

  const holding = new Map<string, Array<string>>()
  const record = (file: string) => {
    for (const folder of selfAndAncestors(path.dirname(file)))
      holding
        .set(folder, holding.get(folder) ?? [])
        .get(folder)
        ?.push(file)
  }
  files.forEach(record)
  for (const [folder, all] of [...holding].sort(([a], [b]) => b.length - a.length)) {
    const held = all.filter((file) => covers.has(file))
    if (covers.size + spared.length <= MAX_HIDDEN || held.length < CROWD || folder === "/") continue
    const ordinary = entriesOf(folder).filter(
      (entry) => !entry.isSymbolicLink() && !covers.has(entry.path) && !holding.has(entry.path),
    )
    if (ordinary.length < held.length / 2) spared.push(...ordinary.map((entry) => entry.path))
    for (const file of held) covers.delete(file)
    covers.add(folder)
    record(folder)
  }
  return { covers: [...covers], spared }
}
