import { entriesOf, entryAt, realPath } from "@village/sandbox/fence/disk"
import { fencedPaths } from "@village/sandbox/fence/fenced-paths"
import { isEmpty } from "@village/sandbox/processes/guarded-paths"
import type { RawPath } from "@village/store/snapshots/entry"
import { textOf, toRaw } from "./raw-path.ts"

/** The sandbox makes an empty file or folder for each fenced path that is missing. Those are nobody's work. */
export function standInChecker(workspaceDir: string): (file: RawPath) => boolean {
  const fenced = new Set(fencedPaths(workspaceDir).map(({ path }) => toRaw(realPath(path))))
  const holdsNothing = (file: string) => (entryAt(file)?.isDirectory() ? entriesOf(file).length === 0 : isEmpty(file))
  return (file) => fenced.has(file) && holdsNothing(textOf(file))
}
