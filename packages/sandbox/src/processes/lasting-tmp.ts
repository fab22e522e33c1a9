// A folder for temporary files that outlasts the sandbox, and so holds whatever an earlier command put there.
import { rmSync } from "node:fs"
import path from "node:path"
import { entryAt } from "../fence/disk.ts"
import type { Layout } from "./layout.ts"

/** Lets a program write to `folder`: as /tmp if the sandbox can mount it there, and else under its own name. */
export function withTmp(layout: Layout, folder: string, canMount: boolean): Layout {
  const places = new Map(layout.places)
  if (!canMount || places.get("/tmp") !== "scratch") return { ...layout, places: [...places, [folder, "write"]] }

  // A work folder may itself lie under /tmp. A link that was left on the way to it would lead its mounts elsewhere, so
  // the way begins with a mount of our own, and what that one is put on is no link.
  const paths = [...places.keys(), ...layout.links.map((link) => link.path)]
  for (const top of new Set(paths.flatMap((file) => /^\/tmp\/[^/]+/.exec(file) ?? []))) {
    const mountPoint = path.join(folder, path.basename(top))
    if (entryAt(mountPoint)?.isSymbolicLink()) rmSync(mountPoint)
    if (!paths.includes(top)) places.set(top, "scratch")
  }
  return { ...layout, mountedAtTmp: folder, places: [...places].sort(([a], [b]) => a.length - b.length) }
}
