// What a request has written, as the runtime knows it.
import type { RunningRequest } from "@village/runtime/state/running"
import { workDirOf } from "@village/runtime/state/turn"
import type { JournalError } from "@village/store/journal/database"
import { lastSideEffect } from "@village/store/journal/steps"
import * as Effect from "effect/Effect"
import { type Evidence, evidenceOf } from "./evidence.ts"
import { NO_CHANGES, uncommittedChanges } from "./git.ts"

/**
 * A mark that changes whenever one of the request's side effects begins or ends. It is read from the journal, which
 * also knows of the writes that came before a restart.
 */
export const lastWrite = ({ id, runtime }: RunningRequest): Effect.Effect<number, JournalError> =>
  lastSideEffect(runtime.store, id)

function writableFolders(request: RunningRequest): ReadonlyArray<string> {
  const writers = request.workspace.servants.values().filter(({ readOnly }) => !readOnly)
  return [...new Set(writers.flatMap((servant) => [workDirOf(request, servant) ?? []].flat()))]
}

/** A mark of what the work folders hold. A call that changes nothing leaves it as it was. */
export function contentOf(request: RunningRequest): Effect.Effect<string, JournalError> {
  const folders = writableFolders(request)
  if (folders.length === 0) return Effect.map(lastWrite(request), String)
  return Effect.map(
    Effect.forEach(folders, (folder) => request.runtime.snapshots.contentId(request.id, folder)),
    String,
  )
}

/** Where there is no snapshot to say what a side effect changed, any counts. What only a check wrote does not. */
export const hasWritten = Effect.fnUntraced(function* (
  request: RunningRequest,
): Effect.fn.Return<boolean, JournalError> {
  if ((yield* lastWrite(request)) === 0) return false
  return !request.journal.tally.hasSnapshot || (yield* request.runtime.snapshots.changes(request.id)).length > 0
})

/** `workDir` is where the checks run. */
export const workEvidence = Effect.fnUntraced(function* (
  request: RunningRequest,
  workDir: string,
): Effect.fn.Return<Evidence, JournalError> {
  const {
    id,
    runtime: { snapshots },
    workspace,
    submission,
    journal,
  } = request
  const checks = workspace.world.gates?.completion.checks ?? []
  const folders = writableFolders(request)
  // A request that changes nothing may be there to judge work that was done before it, as in CI.
  if ((folders.length === 0 || submission.requireComplete) && !(yield* hasWritten(request))) {
    const earlier = yield* uncommittedChanges(workDir).pipe(
      Effect.flatMap((changes) => evidenceOf(changes, checks, workDir)),
      Effect.orElseSucceed(() => undefined),
    )
    if (earlier?.changed_files.length)
      return {
        ...earlier,
        diff_stats: `${earlier.diff_stats}, uncommitted from before the request, which changed nothing`,
      }
  }
  if (!journal.tally.hasSnapshot) return yield* evidenceOf(NO_CHANGES, checks, workDir)
  const within = folders.every((folder) => folder === workDir) ? workDir : undefined
  const changes = {
    files: yield* snapshots.changes(id, within),
    diffOf: (path: string) => snapshots.diff(id, within, path),
  }
  return yield* evidenceOf(changes, checks, workDir)
})
