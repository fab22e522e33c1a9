import type { Invalid } from "@village/core/problems/problem"
import { storedName } from "@village/core/requests/caller-names"
import { newRequestId } from "@village/core/requests/request-id"
import { type Submission, hasCostLimit, uploadsOf } from "@village/core/requests/submission"
import { callerOf } from "@village/core/workspace/callers"
import type { Workspace } from "@village/core/workspace/workspace"
import { conversationFor } from "@village/store/journal/customers"
import type { JournalError } from "@village/store/journal/database"
import type { NewRequest } from "@village/store/journal/new-requests"
import type { Origin, StoredRequest } from "@village/store/journal/requests"
import { storeWorkspace, WORKSPACE_FRESH_MS } from "@village/store/journal/workspaces"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Requester } from "../state/requester.ts"
import type { Runtime } from "../state/running.ts"
import { checkFacts } from "./facts.ts"
import type { Start } from "./lifecycle.ts"
import { preflight } from "./preflight.ts"

const accepting = Effect.promise(() => import("../attachments/accept.ts"))

/** Gives the way to check a submission and make a request of it, on the workspace as it is then. */
export function describer(
  { store, source, now }: Runtime,
  origin: Origin,
  owner: string,
): (submission: Submission, requester: Requester) => Effect.Effect<Start & NewRequest, Invalid | JournalError> {
  const digests = new WeakMap<Workspace, { readonly digest: string; readonly at: number }>()
  const oneAtATime = Semaphore.makeUnsafe(1)

  function freshDigest(workspace: Workspace): string | undefined {
    const known = digests.get(workspace)
    return known && now() - known.at <= WORKSPACE_FRESH_MS ? known.digest : undefined
  }

  // Of a burst of requests only the first stores the workspace, and they keep their order.
  const storeFiles = Effect.fnUntraced(function* (workspace: Workspace) {
    const known = freshDigest(workspace)
    if (known) return known
    const at = now()
    const digest = yield* storeWorkspace(store, workspace.files, at)
    digests.set(workspace, { digest, at })
    return digest
  }, oneAtATime.withPermits(1))

  return Effect.fnUntraced(function* (submission, requester) {
    const workspace = yield* source.current
    const priced = hasCostLimit(submission) || requester.budget?.unit === "dollars"
    const to = yield* preflight(workspace, submission, priced)
    const facts = submission.facts && (yield* checkFacts(workspace, to, submission.facts))
    const accepted = uploadsOf(submission).length > 0 ? yield* (yield* accepting).acceptFiles(submission) : undefined
    const digest = freshDigest(workspace) ?? (yield* storeFiles(workspace))
    const created = now()
    const id = newRequestId(created)
    const { customer } = submission
    const named = submission.conversation ?? storedName(submission.caller, id)
    const stored: StoredRequest = {
      id,
      conversation: customer === undefined ? named : yield* conversationFor(store, customer, named),
      created,
      origin,
      owner,
      workspace: digest,
      submission: { ...(accepted?.described ?? submission), to, ...(facts && { facts }) },
    }
    const maxRequests = callerOf(workspace, submission)?.maxRequests
    return { stored, files: accepted?.files, maxRequests, workspace, requester }
  })
}
