import type { Invalid } from "@village/core/problems/problem"
import type { Submission } from "@village/core/requests/submission"
import type { Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type { JournalError } from "../journal/database.ts"
import { type Origin, type StoredRequest, storeWorkspace, WORKSPACE_FRESH_MS } from "../journal/requests.ts"
import type { Attendant } from "./attendant.ts"
import type { Start } from "./lifecycle.ts"
import { preflight } from "./preflight.ts"
import { newRequestId } from "./request-id.ts"
import type { Runtime } from "./running.ts"

/** Gives the way to check a submission and make a request of it, on the workspace as it is then. */
export function describer(
  { journal, source, now }: Runtime,
  origin: Origin,
  owner: string,
): (submission: Submission, attendant: Attendant) => Effect.Effect<Start, Invalid | JournalError> {
  const digests = new WeakMap<Workspace, { readonly digest: string; readonly at: number }>()

  return Effect.fnUntraced(function* (submission, attendant) {
    const workspace = yield* source.current
    const priced = submission.maxCost !== undefined || attendant.purse?.unit === "dollars"
    const to = yield* preflight(workspace, submission, priced)
    const created = now()
    let known = digests.get(workspace)
    if (!known || created - known.at > WORKSPACE_FRESH_MS) {
      known = { digest: yield* storeWorkspace(journal, workspace.files, created), at: created }
      digests.set(workspace, known)
    }
    const id = newRequestId(created)
    const stored: StoredRequest = {
      id,
      conversation: submission.conversation ?? id,
      created,
      origin,
      owner,
      workspace: known.digest,
      submission: { ...submission, to },
    }
    return { stored, workspace, attendant }
  })
}
