// The file system as a confined program will see it, in terms that each operating system's sandbox can express.
import { homedir, tmpdir } from "node:os"
import path from "node:path"
import { entriesOf, entryAt, follow, type Link, realPath } from "../fence/disk.ts"
import { mainGitDirOf } from "../fence/repositories.ts"
import type { Confinement } from "./confinement.ts"
import { createEmpty, type GuardedPath, guardedPaths, hasEmptyForm } from "./guarded-paths.ts"
import { type Access, Places } from "./places.ts"
import type { Program } from "./process-tree.ts"
import { installedAs, toolchainPaths } from "./toolchains.ts"
import { projectsAround, type Withheld } from "./withheld.ts"

/** All else at the top of the file system is people's own: their projects, their villages and their sockets. */
const SYSTEM = /^(?:s?bin|lib(?:32|64|x32)?|usr|etc|opt|nix|gnu|snap|sys|proc|dev|System|Library|Applications|private)$/
/** What the system's own programs need from outside those folders. */
const SYSTEM_ELSEWHERE = [
  "/etc/resolv.conf",
  "/usr/local",
  "/var/cache/fontconfig",
  "/var/lib/ca-certificates",
  "/home/linuxbrew/.linuxbrew",
]

export interface Layout {
  /** Outer paths first: each one holds for all below it, until a deeper one says otherwise. None can be renamed. */
  readonly places: ReadonlyArray<readonly [path: string, access: Access]>
  /** More folders that cannot be renamed. */
  readonly pinned: ReadonlyArray<string>
  /** The hidden places that `readPaths` could open. */
  readonly withheld: ReadonlyArray<string>
  /** Links that a scratch folder covers, and that are needed to reach a place. */
  readonly links: ReadonlyArray<Link>
  /** The sandbox holds only while each of these is the file that it is now, or is still missing. */
  readonly watched: ReadonlyArray<string>
  /** Those of `watched` that no mount can keep the program from making. */
  readonly forbidden: ReadonlyArray<string>
  /** The folder to show at /tmp, in place of an empty one. */
  readonly mountedAtTmp?: string
  /** Files to show in place of some hidden ones. */
  readonly blanks?: ReadonlyMap<string, string> | undefined
}

/** Makes those fenced paths that are missing from a writable folder. */
export function layOut(program: Program, confinement: Confinement, withheld: Withheld): Layout {
  const places = new Places()
  const { granted, links } =
    confinement.form === "strict" ? grant(places, confinement, program) : grantAll(places, confinement)
  const workspace = realPath(confinement.workspaceDir)
  if (confinement.freezesWorkspace && !places.has(workspace)) places.freeze(workspace)
  const exposed = fence(places, guardedPaths(confinement, program.cwd, withheld.workTrees))
  const ignored = withheld.ignored.filter((file) => !granted.includes(file))
  const hidden = places.hide([...withheld.watched, ...ignored, ...withheld.others], granted)
  const watched = new Set(withheld.watched)
  const isCovered = (file: string) => places.accessOf(file) === "scratch" || places.accessOf(file) === "hidden"
  return {
    places: [...places].sort(([a], [b]) => a.length - b.length),
    pinned: [...places.pinned].filter((dir) => !places.has(dir)).sort((a, b) => a.length - b.length),
    withheld: hidden,
    links: links.filter((link) => isCovered(link.path) && !places.has(link.path)),
    watched: [
      ...exposed.flatMap((guarded) => [guarded.path, ...guarded.links.map((link) => link.path)]),
      ...hidden.filter((file) => watched.has(file)),
    ],
    forbidden: exposed.map((guarded) => guarded.path).filter((file) => places.accessOf(file) === "write"),
  }
}

interface Grant {
  /** The paths that stay open, even inside a folder that git ignores. */
  readonly granted: ReadonlyArray<string>
  /** The links on the way to them. */
  readonly links: ReadonlyArray<Link>
}

function grantAll(places: Places, { readable, writable, listed }: Confinement): Grant {
  places.set("/", "write")
  for (const dir of writable.map(realPath).filter(entryAt)) places.set(dir, "write")
  return { granted: [...readable, ...writable, ...listed].map(realPath).filter(entryAt), links: [] }
}

/** Covers all but the system, then lets the program's own paths through. */
function grant(places: Places, confinement: Confinement, { argv: [command = ""], variables }: Program): Grant {
  places.set("/", "read")
  const home = realPath(homedir())
  const shared = [home, tmpdir(), "/tmp", "/var/tmp", "/run"].map((dir) => realPath(dir))
  const others = entriesOf("/").filter((entry) => entry.isDirectory() && !SYSTEM.test(entry.name))
  for (const dir of [...shared, ...others.map((entry) => entry.path)])
    if (dir !== "/" && entryAt(dir)) places.set(dir, "scratch")

  const granted = new Set<string>()
  const links = new Map<string, Link>()
  const open = (file: string, access: Access) => {
    const { target: real = file, links: onTheWay } = follow(file)
    if (!entryAt(real)) return
    granted.add(real)
    for (const link of onTheWay) links.set(link.path, link)
    if (access === "write" || !places.canRead(real)) places.set(real, access)
  }
  for (const file of confinement.writable) open(file, "write")
  for (const file of confinement.readable) open(file, "read")
  if (places.get(home) !== "scratch") hideSettings(places, home)

  // Nobody listed these, so none may uncover a whole folder, or lead through a link that a program could have planted.
  const workTrees = projectsAround(confinement.readable)
  const repositories = [...workTrees, ...workTrees.flatMap((workTree) => mainGitDirOf(workTree) ?? [])]
  const needed = [...repositories, ...toolchainPaths(home, variables), ...installedAs(command, variables)]
  for (const file of [...needed, ...SYSTEM_ELSEWHERE]) {
    const { target: real = file, links: onTheWay } = follow(file)
    const planted = onTheWay.some((link) => places.accessOf(link.path) === "write")
    if (!planted && !shared.includes(real)) open(file, "read")
  }
  return { granted: [...granted], links: [...links.values()] }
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
  for (const link of guarded.flatMap((fenced) => fenced.links)) places.freeze(path.dirname(link.path))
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
