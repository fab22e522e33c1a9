import path from "node:path"
import { entriesOf, foldName, follow, sharedInode } from "./disk.ts"
import { type FencedPath, trashFolder } from "./fenced-paths.ts"

/** Where some fenced paths really are, at this moment. It is asked about paths whose links are already resolved. */
export interface ResolvedFence {
  /** The fenced path that this one is, lies in, or is a hard link to. */
  readonly holding: (file: string) => FencedPath | undefined
  /** A fenced path that is reached through this folder or link. */
  readonly reachedThrough: (file: string) => FencedPath | undefined
}

export function resolveFence(fencedPaths: ReadonlyArray<FencedPath>): ResolvedFence {
  const targets = new Map<string, FencedPath>()
  const places = new Map<string, FencedPath>()
  const onTheWay = new Map<string, FencedPath>()

  const add = (file: string, fenced: FencedPath): void => {
    const { target, traversed } = follow(file)
    for (const step of traversed) onTheWay.set(foldName(step), fenced)
    if (target === undefined || targets.has(target)) return
    targets.set(target, fenced)
    places.set(foldName(target), fenced)
    // A prompt, a judge or a hook may be a link to a file that is kept elsewhere. The village's own data never is.
    if (fenced.unreadable) return
    for (const entry of contentsOf(target)) if (entry.isSymbolicLink()) add(entry.path, fenced)
  }
  for (const fenced of fencedPaths) add(fenced.path, fenced)

  // Few files have a second name, so this is seldom needed.
  let hardLinks: Map<string | undefined, FencedPath> | undefined
  const findHardLinks = () =>
    new Map(
      [...targets].flatMap(([target, fenced]) =>
        [target, ...contentsOf(target).map((entry) => entry.path)].map((file) => [sharedInode(file), fenced] as const),
      ),
    )

  return {
    holding: (file) => {
      for (let place = foldName(file); place !== path.sep; place = path.dirname(place)) {
        if (places.has(place)) return places.get(place)
      }
      const inode = sharedInode(file)
      return inode === undefined ? undefined : (hardLinks ??= findHardLinks()).get(inode)
    },
    reachedThrough: (file) => onTheWay.get(foldName(file)),
  }
}

function contentsOf(folder: string): ReturnType<typeof entriesOf> {
  if (folder.endsWith(path.sep + trashFolder)) return []
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? contentsOf(entry.path) : entry))
}
