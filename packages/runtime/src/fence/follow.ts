import { type BigIntStats, lstatSync, readlinkSync } from "node:fs"
import path from "node:path"

const MAX_LINKS = 40

export interface Route {
  /** Where the path leads, with no link left in it. Links that go round in a circle lead nowhere. */
  readonly target: string | undefined
  /** Every folder and link on the way, and the target. Replacing any of them would change where the path leads. */
  readonly trail: ReadonlyArray<string>
}

/** Resolves an absolute path as the kernel does. Unlike `realpath`, it carries on past what does not exist yet. */
export function follow(absolute: string): Route {
  const ahead = absolute.split(path.sep).reverse()
  const trail: Array<string> = []
  let here: string = path.sep
  let links = 0
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const next = path.join(here, name)
    trail.push(next)
    if (!entryAt(next)?.isSymbolicLink()) {
      here = next
      continue
    }
    if (++links > MAX_LINKS) return { target: undefined, trail }
    const link = readlinkSync(next)
    if (path.isAbsolute(link)) here = path.sep
    ahead.push(...link.split(path.sep).reverse())
  }
  return { target: here, trail }
}

/** What is at a path, a link being itself. What cannot be looked at cannot be opened either, so it counts as missing. */
export function entryAt(file: string): BigIntStats | undefined {
  try {
    return lstatSync(file, { bigint: true, throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Whether `file` is `folder` or lies in it. Both are absolute and normalised. */
export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)

/** One spelling for all those that some file system takes for the same name: case, composition, invisible marks. */
export const fold = (name: string): string =>
  name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toUpperCase()
    .toLowerCase()
    .normalize()
