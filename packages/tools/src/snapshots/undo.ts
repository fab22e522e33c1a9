// Puts back what a request changed. Everything is checked before anything is touched, and what is back already is passed
// over, so an undo that was cut short can be run again.
import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import path from "node:path"
import type { Obstacle, Undoing } from "@village/core/requests/file-change"
import { selfAndAncestors } from "@village/sandbox/fence/disk"
import { objectId } from "@village/store/snapshots/database"
import type { Change, Entry, RawPath } from "@village/store/snapshots/entry"
import { baseOf, shown, WHY_UNCOPIED } from "./describe-changes.ts"
import { bytesOf, textOf } from "./raw-path.ts"
import { contentOf, modeOf, signOf, statAt } from "./read-entry.ts"
import type { Job } from "./take-snapshot.ts"

/** A folder above a path that is now something else, such as a link to another place. */
const blockerOf = (file: RawPath): RawPath | undefined =>
  selfAndAncestors(path.dirname(file)).findLast((place) => statAt(place)?.isDirectory() === false)

function isOnDisk(file: RawPath, entry: Entry | undefined): boolean {
  const stats = blockerOf(file) ? undefined : statAt(file)
  if (!stats || !entry) return !stats && !entry
  const isOfKind = { file: stats.isFile(), link: stats.isSymbolicLink(), folder: stats.isDirectory() }[entry.kind]
  if (!isOfKind || modeOf(stats) !== entry.mode) return false
  const wasRead = !entry.uncopied || entry.uncopied === "secret"
  return entry.kind === "folder" || entry.id === (wasRead ? objectId(contentOf(file, stats)) : signOf(stats))
}

/** A stand-in that a person has filled in is theirs. */
const isPending = ({ path, before, after, caveat }: Change): boolean =>
  caveat === "stand-in" ? isOnDisk(path, after) : !isOnDisk(path, before)

const namesIn = (folder: RawPath): Array<RawPath> => fs.readdirSync(bytesOf(folder), "latin1")

/** Why to undo a change would destroy somebody else's work, if it would. */
function conflictOf(change: Change, all: ReadonlyMap<RawPath, Change>): string | undefined {
  const { path: file, before, after, caveat } = change
  if (caveat === "interleaved") return "was also edited by somebody else while the request ran"
  if (!isOnDisk(file, after)) return statAt(file) ? "has been edited since" : "has been deleted since"
  const blocker = blockerOf(file)
  if (blocker && !all.has(blocker)) return "was in a folder that has been replaced since"
  const isOwn = (inner: RawPath): boolean =>
    all.has(inner) && (!statAt(inner)?.isDirectory() || namesIn(inner).every((name) => isOwn(path.join(inner, name))))
  const needsItsPlace = before && before.kind !== "folder" && after?.kind === "folder"
  return needsItsPlace && !isOwn(file) ? "is now a folder that holds other files" : undefined
}

/** Undoing never deletes what may be the only copy of something that was there before. */
function whyLeft({ before, after, caveat }: Change, isAnyLost: boolean): string | undefined {
  if (before?.uncopied && before.kind !== "folder") return WHY_UNCOPIED[before.uncopied]
  if (caveat === "moved in" && after) return "it was moved here from a place that snapshots leave out"
  return isAnyLost && after?.uncopied ? "it may be the only copy of a file that was moved" : undefined
}

function takeAway({ path: file, before, after }: Change): void {
  if (!after) return
  if (after.kind !== "folder") {
    if (!before || before.kind === "folder") fs.unlinkSync(bytesOf(file))
  }
  // A new folder stays for as long as it holds anything that is not the request's.
  else if (before?.kind !== "folder" && namesIn(file).length === 0) fs.rmdirSync(bytesOf(file))
}

function putBack({ db }: Job, file: RawPath, before: Entry): void {
  fs.mkdirSync(bytesOf(before.kind === "folder" ? file : path.dirname(file)), { recursive: true })
  if (before.kind === "folder") return
  const draft = bytesOf(path.join(path.dirname(file), `.village-${randomUUID()}.tmp`))
  try {
    if (before.kind === "link") fs.symlinkSync(db.object(before.id), draft)
    else {
      fs.writeFileSync(draft, db.object(before.id), { mode: 0o600, flush: true })
      fs.chmodSync(draft, before.mode)
    }
    fs.renameSync(draft, bytesOf(file))
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

export function undo(job: Job): Undoing {
  const base = baseOf(job)
  const obstacles = (changes: ReadonlyArray<Change>, whyOf: (change: Change) => string | undefined) =>
    changes.flatMap((change): Array<Obstacle> => {
      const why = whyOf(change)
      return why ? [{ path: textOf(path.relative(base, change.path)), why }] : []
    })

  const pending = job.db.changes(job.request).filter(isPending)
  const isAnyLost = pending.some(({ before, after }) => before?.uncopied && !after)
  const changes = pending.filter((change) => !whyLeft(change, isAnyLost))
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const conflicts = obstacles(changes, (change) => conflictOf(change, byPath))
  if (conflicts.length > 0) return { conflicts, undone: [], left: [] }

  // A folder that the request made read-only could not be emptied.
  for (const { path: file, after } of changes) {
    if (after?.kind === "folder" && ~after.mode & 0o700) fs.chmodSync(bytesOf(file), after.mode | 0o700)
  }
  for (const change of changes.toReversed()) takeAway(change)
  for (const { path: file, before } of changes) if (before) putBack(job, file, before)
  for (const { path: file, before } of changes.toReversed()) {
    if (before?.kind === "folder") fs.chmodSync(bytesOf(file), before.mode)
  }
  return {
    conflicts,
    undone: shown(base, changes).map(({ path, kind }) => ({ path, kind })),
    left: obstacles(pending, (change) => whyLeft(change, isAnyLost)),
  }
}
