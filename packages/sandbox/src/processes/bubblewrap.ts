import { entryAt } from "../fence/disk.ts"
import type { Confinement } from "./confinement.ts"
import type { Layout } from "./layout.ts"
import type { Access } from "./places.ts"

/** With a process namespace of its own, a program sees none of our environment, and its whole tree ends with it. */
export const ISOLATION = ["--unshare-pid", "--die-with-parent", "--cap-drop", "ALL"] as const

/** Keeps a program from making namespaces in which to undo the mounts. It needs bubblewrap 0.8. */
export const NO_NESTING = ["--unshare-user", "--disable-userns"] as const

function mount([place, access]: readonly [string, Access], { blanks, mountedAtTmp }: Layout): ReadonlyArray<string> {
  if (place === "/tmp" && mountedAtTmp) return ["--bind", mountedAtTmp, place]
  if (access === "write") return ["--bind", place, place]
  if (access === "read") return ["--ro-bind", place, place]
  // Devices do not work through a bind mount, so a file that is covered by one cannot be opened.
  return entryAt(place)?.isDirectory() ? ["--tmpfs", place] : ["--ro-bind", blanks?.get(place) ?? "/dev/null", place]
}

/** The folders whose files take up memory. */
export const foldersInMemory = ({ places, mountedAtTmp }: Layout): ReadonlyArray<string> => [
  "/dev",
  ...places.flatMap(([place, access]) => (access === "scratch" && !(mountedAtTmp && place === "/tmp") ? place : [])),
]

export function bubblewrapArguments(layout: Layout, confinement: Confinement, cwd: string): ReadonlyArray<string> {
  const hiddenFolders = layout.places.filter(([place, access]) => access === "hidden" && entryAt(place)?.isDirectory())
  const inDev = ([place]: readonly [string, Access]) => place.startsWith("/dev/")
  const [root = ["/", "read"], ...places] = layout.places
  // A mount point cannot be renamed, even once a later mount lies over it. Pins are mounted first and then
  // covered. Left uncovered, each would be a file system of its own, and `git mv` could not move a file across.
  const pins = layout.pinned.map((dir) => [dir, root[1]] as const)
  return [
    ...ISOLATION,
    ...(confinement.form === "strict" ? ["--unshare-ipc"] : []),
    ...(confinement.network ? [] : ["--unshare-net"]),
    ...[root, ...pins, ...places.filter((place) => !inDev(place))].flatMap((place) => mount(place, layout)),
    "--proc",
    "/proc",
    "--dev",
    "/dev",
    ...places.filter(inDev).flatMap((place) => mount(place, layout)),
    ...layout.links.flatMap((link) => ["--symlink", link.target, link.path]),
    ...hiddenFolders.flatMap(([place]) => ["--remount-ro", place]),
    "--chdir",
    cwd,
    "--",
  ]
}
