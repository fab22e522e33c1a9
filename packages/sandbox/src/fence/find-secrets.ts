// A secret can be reached under other names: by a link that is named like one, or by a hard link.
import path from "node:path"
import { entriesBelow, entryAt, follow, selfAndAncestors, sharedInode } from "./disk.ts"
import { type ReadGrants, isSample, openedBy, secretAt, type SecretKind, villageDataAround } from "./secrets.ts"
import type { Survey } from "./survey.ts"

/** By resolved path, the secrets that a survey came across and that nobody has opened. */
export function secretsIn(found: Survey, grants: ReadGrants): ReadonlyMap<string, SecretKind> {
  const isOpened = openedBy(grants)
  const secrets = linkedSecrets(found, grants)
  for (const file of found.suspects) {
    const kind = secretAt(file)
    if (kind && !isOpened(file, kind)) secrets.set(file, kind)
  }
  return secrets
}

/** What `.env.local` leads to is as secret as if it had that name, unless it is a sample. */
function linkedSecrets({ links }: Survey, grants: ReadGrants): Map<string, SecretKind> {
  const isOpened = openedBy(grants)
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
export function secretFinder(found: Survey, grants: ReadGrants): (file: string) => SecretKind | undefined {
  const isOpened = openedBy(grants)
  const linked = linkedSecrets(found, grants)
  let shared: ReadonlyMap<string, SecretKind> | undefined
  return (file) => {
    const data = villageDataAround(file, grants.workDirs)
    for (const place of selfAndAncestors(file)) {
      const kind = linked.get(place) ?? (place === data ? "village data" : undefined)
      if (kind && !isOpened(place) && !isOpened(file)) return kind
    }
    const kind = secretAt(file)
    if (isOpened(file, kind)) return undefined
    const inode = sharedInode(file)
    return kind ?? (inode === undefined ? undefined : (shared ??= sharedSecrets(secretsIn(found, grants))).get(inode))
  }
}
