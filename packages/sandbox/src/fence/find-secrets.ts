// A secret can be reached under other names: by a link that is named like one, or by a hard link.
import path from "node:path"
import { entriesBelow, entryAt, follow, lineageOf, sharedInode } from "./disk.ts"
import { type Clearance, isSample, openedBy, secretAt, type SecretKind, villageDataAround } from "./secrets.ts"
import type { Survey } from "./survey.ts"

/** By resolved path, the secrets that a survey came across and that nobody has opened. */
export function secretsIn(found: Survey, clearance: Clearance): ReadonlyMap<string, SecretKind> {
  const isOpened = openedBy(clearance)
  const secrets = linkedSecrets(found, clearance)
  for (const file of found.suspects) {
    const kind = secretAt(file)
    if (kind && !isOpened(file, kind)) secrets.set(file, kind)
  }
  return secrets
}

/** What `.env.local` leads to is as secret as if it had that name, unless it is a sample. */
function linkedSecrets({ links }: Survey, clearance: Clearance): Map<string, SecretKind> {
  const isOpened = openedBy(clearance)
  const secrets = new Map<string, SecretKind>()
  for (const link of links) {
    const kind = secretAt(link)
    if (!kind) continue
    const { target } = follow(link)
    if (target === undefined || isOpened(target, kind) || isSample(path.basename(target))) continue
    const entry = entryAt(target)
    const stillSecret = !isOpened(link, kind) || secretAt(target) !== undefined
    if (stillSecret && (entry?.isFile() || entry?.isDirectory())) secrets.set(target, kind)
  }
  return secrets
}

/** By inode, the secret files that have a second name. */
export const sharedSecrets = (secrets: ReadonlyMap<string, SecretKind>): ReadonlyMap<string, SecretKind> =>
  new Map(
    [...secrets].flatMap(([secret, kind]) =>
      [secret, ...entriesBelow(secret).map((entry) => entry.path)].flatMap((file) => {
        const inode = sharedInode(file)
        return inode === undefined ? [] : [[inode, kind] as const]
      }),
    ),
  )

/** Tells of one resolved path at a time. It opens no file but that one, unless that one has a second name. */
export function secretFinder(found: Survey, clearance: Clearance): (file: string) => SecretKind | undefined {
  const isOpened = openedBy(clearance)
  const linked = linkedSecrets(found, clearance)
  let shared: ReadonlyMap<string, SecretKind> | undefined
  return (file) => {
    const data = villageDataAround(file, clearance.workDirs)
    for (const place of lineageOf(file)) {
      const kind = linked.get(place) ?? (place === data ? "village data" : undefined)
      if (kind && !isOpened(place) && !isOpened(file)) return kind
    }
    const kind = secretAt(file)
    if (isOpened(file, kind)) return undefined
    const inode = sharedInode(file)
    return (
      kind ?? (inode === undefined ? undefined : (shared ??= sharedSecrets(secretsIn(found, clearance))).get(inode))
    )
  }
}
