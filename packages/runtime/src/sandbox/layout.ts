// The file system as a confined program will see it, in terms that each operating system's sandbox can express.
import { homedir, tmpdir } from "node:os"
import path from "node:path"
import { entriesOf, entryAt, follow, lineageOf, type Link, realPath } from "../fence/disk.ts"
import { mainGitDirOf, workTreeOf } from "../fence/repositories.ts"
import type { Confinement } from "./confinement.ts"
import { createEmpty, type GuardedPath, guardedPaths, hasEmptyForm } from "./guarded-paths.ts"
import type { Program } from "./process-tree.ts"
import { installedAs, toolchainPaths } from "./toolchains.ts"
import type { Variables } from "./variables.ts"

/** `scratch` is an empty folder of the program's own in place of what is there; `hidden` cannot be used at all. */
export type Access = "write" | "read" | "scratch" | "hidden"

export interface Layout {
  /** Outer paths first: each one holds for all below it, until a deeper one says otherwise. None can be renamed. */
  readonly places: ReadonlyArray<readonly [path: string, access: Access]>
  /** Links that a scratch folder covers, and that are needed to reach a place. */
  readonly links: ReadonlyArray<Link>
  /** The sandbox holds only while each of these is the file that it is now, or is still missing. */
  readonly watched: ReadonlyArray<string>
  /** Those of `watched` that no mount can keep the program from making. */
  readonly forbidden: ReadonlyArray<string>
  /** Files to show in place of some hidden ones. */
  readonly blanks?: ReadonlyMap<string, string> | undefined
}

class Places extends Map<string, Access> {
  accessOf(file: string): Access | undefined {
    return this.get(lineageOf(file).find((place) => this.has(place)) ?? file)
  }

  /** A mount point cannot be renamed, so with one on each folder above it, a path cannot be moved aside and made anew. */
  pin(file: string): void {
    for (const dir of lineageOf(path.dirname(file))) if (this.accessOf(dir) === "write") this.set(dir, "write")
  }
}

/** Makes those fenced paths that are missing from a writable folder. */
export function layOut({ argv: [command = ""], cwd, variables }: Program, confinement: Confinement): Layout {
  const strict = confinement.form === "strict"
  const places = new Places([["/", strict ? "read" : "write"]])
  const links = strict ? grant(places, confinement, command, variables) : []
  const exposed = fence(places, guardedPaths(confinement, cwd))
  return {
    places: [...places].sort(([a], [b]) => a.length - b.length),
    links: links.filter((link) => places.accessOf(link.path) === "scratch" && !places.has(link.path)),
    watched: exposed.flatMap((guarded) => [guarded.path, ...guarded.links.map((link) => link.path)]),
    forbidden: exposed.map((guarded) => guarded.path).filter((file) => places.accessOf(file) === "write"),
  }
}

/** Covers the folders that hold secrets and other programs' sockets, then lets the program's own paths through. */
function grant(places: Places, confinement: Confinement, command: string, variables: Variables): ReadonlyArray<Link> {
  const home = realPath(homedir())
  const covered = [home, tmpdir(), "/tmp", "/var/tmp", "/run"].map((dir) => realPath(dir))
  for (const dir of covered) if (dir !== "/" && entryAt(dir)) places.set(dir, "scratch")

  const links = new Map<string, Link>()
  const open = (file: string, access: Access) => {
    const { target: real = file, links: onTheWay } = follow(file)
    if (!entryAt(real)) return
    for (const link of onTheWay) links.set(link.path, link)
    const now = places.accessOf(real)
    if (access === "write" || now === "scratch" || now === "hidden") places.set(real, access)
  }
  for (const file of confinement.writable) open(file, "write")
  for (const file of confinement.readable) open(file, "read")
  if (places.get(home) !== "scratch") hideSettings(places, home)

  // Nobody listed these, so none may uncover a whole folder, or lead through a link that a program could have planted.
  const workTrees = confinement.readable.flatMap((file) => workTreeOf(file) ?? [])
  const repositories = [...workTrees, ...workTrees.flatMap((workTree) => mainGitDirOf(workTree) ?? [])]
  const needed = [...repositories, ...toolchainPaths(home, variables), ...installedAs(command, variables)]
  for (const file of [...needed, "/etc/resolv.conf"]) {
    const { target: real = file, links: onTheWay } = follow(file)
    const planted = onTheWay.some((link) => places.accessOf(link.path) === "write")
    if (!planted && !covered.includes(real)) open(file, "read")
  }
  return [...links.values()]
}

/** For a servant that works in the home folder itself. */
function hideSettings(places: Places, home: string): void {
  for (const entry of entriesOf(home)) {
    const settings = entry.name.startsWith(".") || entry.name === "Library"
    if (settings && !entry.isSymbolicLink() && !places.has(entry.path)) places.set(entry.path, "hidden")
  }
}

/** Takes the fenced paths back from what was granted, and gives those that the program could have reached. */
function fence(places: Places, guarded: ReadonlyArray<GuardedPath>): ReadonlyArray<GuardedPath> {
  for (const link of guarded.flatMap((fenced) => fenced.links)) freeze(places, path.dirname(link.path))
  const granted = [...places.keys()]

  return guarded
    .toSorted((a, b) => a.path.length - b.path.length)
    .filter((fenced) => {
      for (const inner of granted.filter((place) => place.startsWith(`${fenced.path}/`) && places.has(place))) {
        if (fenced.unreadable) places.delete(inner)
        else if (places.get(inner) === "write") places.set(inner, "read")
      }
      const access = places.accessOf(fenced.path)
      if (access !== "write" && !(access === "read" && fenced.unreadable)) return false
      if (access === "write" && !entryAt(fenced.path) && hasEmptyForm(fenced)) createEmpty(fenced)
      if (entryAt(fenced.path)) places.set(fenced.path, fenced.unreadable ? "hidden" : "read")
      places.pin(fenced.path)
      return true
    })
}

/** Nothing can be mounted on a link, so its folder's list of names is fixed, and what the folder holds stays writable. */
function freeze(places: Places, dir: string): void {
  if (places.accessOf(dir) !== "write") return
  places.pin(dir)
  places.set(dir, "read")
  for (const entry of entriesOf(dir))
    if (!entry.isSymbolicLink() && !places.has(entry.path)) places.set(entry.path, "write")
}
