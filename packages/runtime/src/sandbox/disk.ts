// What the sandbox has to know of the disk before it lays out its mounts.
import { type BigIntStats, type Dirent, lstatSync, readdirSync, readlinkSync } from "node:fs"
import path from "node:path"

const MAX_LINKS = 40

export interface Link {
  readonly path: string
  readonly target: string
}

/** Does not follow a link. Undefined where nothing can be seen. */
export function statOf(file: string): BigIntStats | undefined {
  try {
    return lstatSync(file, { bigint: true, throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export function entriesOf(dir: string): ReadonlyArray<Dirent & { readonly path: string }> {
  try {
    const entries = readdirSync(dir, { withFileTypes: true })
    return entries.map((entry) => Object.assign(entry, { path: path.join(dir, entry.name) }))
  } catch {
    return []
  }
}

/** All that lies within `depth` levels of a folder. Links, repositories' own data and packages are not entered. */
export function entriesBelow(dir: string, depth = Infinity): ReturnType<typeof entriesOf> {
  return entriesOf(dir).flatMap((entry) => {
    const enter = depth > 1 && entry.isDirectory() && entry.name !== "node_modules" && entry.name !== ".git"
    return enter ? [entry, ...entriesBelow(entry.path, depth - 1)] : [entry]
  })
}

/** Where a path leads, whether or not anything is there, and each link on the way. */
export function follow(start: string): { readonly real: string; readonly links: ReadonlyArray<Link> } {
  const links: Array<Link> = []
  const resolve = (file: string): string => {
    if (file === path.dirname(file)) return file
    const here = path.join(resolve(path.dirname(file)), path.basename(file))
    if (links.length >= MAX_LINKS || !statOf(here)?.isSymbolicLink()) return here
    const target = readlinkSync(here)
    links.push({ path: here, target })
    return resolve(path.resolve(path.dirname(here), target))
  }
  return { real: resolve(start), links }
}

/** The path itself, then each folder above it. */
export const lineageOf = (file: string): ReadonlyArray<string> =>
  file === path.dirname(file) ? [file] : [file, ...lineageOf(path.dirname(file))]

export const isWithin = (file: string, dir: string): boolean => lineageOf(file).includes(dir)
