// What the fence and the sandbox have to know of the disk.
import { type BigIntStats, type Dirent, lstatSync, readdirSync, readlinkSync } from "node:fs"
import { homedir } from "node:os"
import path from "node:path"
import { outOfDescriptors } from "@village/core/problems/error-message"

const MAX_LINKS = 40

export interface Link {
  readonly path: string
  readonly target: string
}

export interface ResolvedPath {
  /** Where the path leads, with no link left in it. Links that go round in a circle lead nowhere. */
  readonly target: string | undefined
  /** Every folder and link on the way, and the target. Replacing any of them would change where the path leads. */
  readonly traversed: ReadonlyArray<string>
  readonly links: ReadonlyArray<Link>
}

/** A path as a person writes it in a file of settings: from `folder`, or from `~`. */
export const expandPath = (folder: string, written: string): string =>
  path.resolve(folder, written.replace(/^~(?=\/|$)/, homedir))

/** Resolves an absolute path as the kernel does. Unlike `realpath`, it carries on past what does not exist yet. */
export function follow(absolute: string): ResolvedPath {
  const ahead = absolute.split(path.sep).reverse()
  const traversed: Array<string> = []
  let here: string = path.sep
  const links: Array<Link> = []
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const next = path.join(here, name)
    traversed.push(next)
    if (!entryAt(next)?.isSymbolicLink()) {
      here = next
      continue
    }
    if (links.length === MAX_LINKS) return { target: undefined, traversed, links }
    const link = readlinkSync(next)
    links.push({ path: next, target: link })
    if (path.isAbsolute(link)) here = path.sep
    ahead.push(...link.split(path.sep).reverse())
  }
  return { target: here, traversed, links }
}

/** Where a path leads, or the path itself if it leads nowhere. */
export const realPath = (absolute: string): string => follow(absolute).target ?? absolute

/** `lstat`, with any failure taken as missing: what cannot be looked at cannot be opened either. */
export function entryAt(file: string): BigIntStats | undefined {
  try {
    return lstatSync(file, { bigint: true, throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Such a failure says nothing of the file, so the fence must not take it for an answer. */
export const isOutOfDescriptors = (error: unknown): boolean =>
  outOfDescriptors((error as NodeJS.ErrnoException).code) !== undefined

/** The device and inode of a file that has more than one hard link. */
export function sharedInode(file: string): string | undefined {
  const entry = entryAt(file)
  return entry?.isFile() && entry.nlink > 1 ? `${entry.dev}:${entry.ino}` : undefined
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

/** The path itself, then each folder above it. */
export const selfAndAncestors = (file: string): ReadonlyArray<string> =>
  file === path.dirname(file) ? [file] : [file, ...selfAndAncestors(path.dirname(file))]

/** Whether `file` is `folder` or lies in it. Both are absolute and normalised. */
export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)

/** One spelling for all those that some file system takes for the same name: case, composition, invisible marks. */
export const foldName = (name: string): string =>
  // Every name in a tree comes through here, and nearly all are ASCII.
  /^[ -~]*$/.test(name)
    ? name.toLowerCase()
    : name
        .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
        .toUpperCase()
        .toLowerCase()
        .normalize()
