// What requests have changed in their work folders.
import type { FileChange, Undoing } from "@village/core/requests/file-change"
import type { JournalError } from "@village/store/journal/database"
import * as Effect from "effect/Effect"
import type { RunningRequest } from "./running.ts"

type Answer<A> = Effect.Effect<A, JournalError>

/** With a `folder`, only its changes are given, and paths start there. Otherwise they start where `changedFiles` do. */
export interface Snapshots {
  /** This and `end` go around one write. */
  readonly begin: (request: string, step: string, folder: string, touches?: ReadonlyArray<string>) => Answer<void>
  /** With `goesOn`, what changes from then on is the request's too, until `endBackground`. */
  readonly end: (request: string, step: string, goesOn?: boolean) => Answer<void>
  readonly endBackground: (request: string) => Answer<void>
  /** Gives a request's `changedFiles`, once it can write no more. They are unknown if it wrote on another machine. */
  readonly finish: (request: string) => Answer<ReadonlyArray<string> | undefined>
  /** For a request that this process is running. */
  readonly changes: (request: string, folder?: string) => Answer<ReadonlyArray<FileChange>>
  /** In git's format: of one file, or of all. */
  readonly diff: (request: string, folder?: string, path?: string) => Answer<string>
  /** Changes when the folder's content does. It leaves out what git ignores, unless the request wrote that. */
  readonly contentId: (request: string, folder: string) => Answer<string>
  readonly undo: (request: string) => Answer<Undoing>
  readonly has: (request: string) => Answer<boolean>
  /** The latest request that has made a write, whatever came of it. */
  readonly latest: Answer<string | undefined>
}

export interface WriteScope {
  readonly folder: string
  /** The only paths that can change, as a model gave them. Without them the whole folder is looked at. */
  readonly touches?: ReadonlyArray<string> | undefined
}

/** Runs `write`, and counts what changes meanwhile as the request's work. With no snapshot there is no write. */
export function recordingChanges<A, E>(
  request: RunningRequest,
  step: string,
  { folder, touches }: WriteScope,
  write: Effect.Effect<A, E>,
): Effect.Effect<A, E | JournalError> {
  if (touches?.length === 0) return write
  const { id, runtime, journal } = request
  const { snapshots } = runtime
  return Effect.suspend(() => {
    if (!journal.tally.hasSnapshot) journal.store("0", "snapshot", true)
    // If this fails, the write stays open, and is looked at when the request ends.
    const end = Effect.ignore(Effect.suspend(() => snapshots.end(id, step, Boolean(request.inBackground))))
    return Effect.ensuring(Effect.andThen(snapshots.begin(id, step, folder, touches), write), end)
  })
}

/** For when a turn's background processes have ended. With the last of them, the time between calls is others' again. */
export const leaveBackground = (request: RunningRequest): Effect.Effect<void> =>
  Effect.suspend(() => {
    request.inBackground = (request.inBackground ?? 1) - 1
    const wasRecording = request.inBackground === 0 && request.journal.tally.hasSnapshot
    return wasRecording ? Effect.ignore(request.runtime.snapshots.endBackground(request.id)) : Effect.void
  })
