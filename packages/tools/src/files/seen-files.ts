// A turn reads a file in one round and replaces it in a later one. Meanwhile another request, another process or a
// person may have changed it, and no lock covers all of those. So a turn may not replace a file that has changed since
// it read it.
import type { Turn, TurnCall } from "@village/runtime/state/turn"
import { entryAt } from "@village/sandbox/fence/disk"
import * as Function from "effect/Function"
import { failure } from "./disk-work.ts"

const MISSING = "missing"

/** Differs after any write to the file, without reading it. */
export function versionOf(file: string): string {
  const entry = entryAt(file)
  return entry ? `${entry.ino} ${entry.size} ${entry.mtimeNs}` : MISSING
}

/** A file that has been deleted holds nothing that a write could lose. */
export function expectVersion(file: string, name: string, expected: string | undefined): void {
  if (expected === undefined || [expected, MISSING].includes(versionOf(file))) return
  throw failure(
    `${name} has changed since you read it, so nothing was written. Read it again from its start, and redo your change.`,
  )
}

const versionsSeenBy = Function.memoize<Turn, Map<string, string>>(() => new Map())

/** One call's view of the files that its turn has read, by resolved path. */
export interface SeenFiles {
  readonly versionOf: (file: string) => string | undefined
  /** The turn knows the file as it is now. */
  readonly note: (file: string) => void
  /** Runs a write of the turn's own, which does not make what it had read out of date. */
  readonly whileWriting: (file: string, write: () => Promise<void>) => Promise<void>
}

/** What a call saw is stored, since a resumed turn is given its earlier reads from the journal. */
export function seenFiles({ turn, step }: TurnCall): SeenFiles {
  const { journal } = turn.request
  const versions = versionsSeenBy(turn)
  const earlier = journal.recall(step, "seen")
  if (earlier) versions.set(earlier.file, earlier.version)

  function note(file: string): void {
    const version = versionOf(file)
    versions.set(file, version)
    journal.store(step, "seen", { file, version })
  }

  return {
    versionOf: (file) => versions.get(file),
    note,
    async whileWriting(file, write) {
      const isUpToDate = versions.has(file) && [versions.get(file), MISSING].includes(versionOf(file))
      await write()
      if (isUpToDate) note(file)
    },
  }
}
