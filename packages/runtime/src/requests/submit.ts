// The one way in, and the rest of what can be done with a request from outside.
import type { Invalid } from "@village/core/problems/problem"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { Workspace } from "@village/core/world/workspace"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { JournalError } from "../journal/database.ts"
import {
  type Origin,
  type StoredRequest,
  storeKeyed,
  storeWorkspace,
  WORKSPACE_FRESH_MS,
  writeRequest,
} from "../journal/requests.ts"
import type { Attendant } from "./attendant.ts"
import { inBackground } from "./background.ts"
import { resultOf } from "./lifecycle.ts"
import { preflight } from "./preflight.ts"
import { type Live, makeRegistry } from "./registry.ts"
import { awaitStored, cancelStored, pendingCancellations, storedStatus } from "./remote.ts"
import { newRequestId } from "./request-id.ts"
import { resumeOrphans } from "./resume.ts"
import { POLL_MS, type Runtime } from "./running.ts"
import type { Accepted, Village } from "./village.ts"

export type Requests = Pick<
  Village["Service"],
  "submit" | "run" | "find" | "status" | "cancel" | "resume" | "running" | "heldChars"
>

export const makeRequests = Effect.fnUntraced(function* (
  runtime: Runtime,
  origin: Origin,
): Effect.fn.Return<Requests, never, Scope.Scope> {
  const { journal, source } = runtime
  const registry = yield* makeRegistry(runtime)
  const digests = new WeakMap<Workspace, { readonly digest: string; readonly at: number }>()

  const describe = Effect.fnUntraced(function* (submission: Submission, attendant: Attendant) {
    const workspace = yield* source.current
    const priced = submission.maxCost !== undefined || attendant.purse?.unit === "dollars"
    const to = yield* preflight(workspace, submission, priced)
    const created = runtime.now()
    let known = digests.get(workspace)
    if (!known || created - known.at > WORKSPACE_FRESH_MS) {
      digests.set(
        workspace,
        (known = { digest: yield* storeWorkspace(journal, workspace.files, created), at: created }),
      )
    }
    const id = newRequestId(created)
    const conversation = submission.conversation ?? id
    const stored: StoredRequest = {
      id,
      conversation,
      created,
      origin,
      owner: journal.owner,
      workspace: known.digest,
      submission: { ...submission, to },
    }
    return { stored, workspace, attendant }
  })

  /** Sets a request running, and tells `started` in the same breath, so that no interruption can fall between. */
  const start = Effect.fnUntraced(function* (
    submission: Submission,
    attendant: Attendant,
    started: (live: Live) => void,
  ): Effect.fn.Return<string, Invalid | JournalError> {
    const described = yield* describe(submission, attendant)
    const { stored } = described
    const launch = (isStored: boolean): string => {
      const live = registry.enrol(described)
      const { trail } = live.request
      if (!isStored) writeRequest(trail.writer, stored)
      trail.emit("0", { event: "request start", to: stored.submission.to, chars: submission.message.length })
      started(live)
      live.launch()
      return stored.id
    }
    const key = submission.idempotencyKey
    if (key === undefined) return launch(false)
    return yield* Effect.uninterruptible(
      Effect.map(storeKeyed(journal, stored, key), (id) => (id === stored.id ? launch(true) : id)),
    )
  })

  const awaitResult = (id: string): Effect.Effect<RequestResult, JournalError> =>
    registry.live.get(id)?.result ??
    Effect.flatMap(
      awaitStored(runtime, id, () => storedStatus(runtime, id)),
      (result) =>
        result ? Effect.succeed(result) : Effect.fail(new JournalError({ message: `the request ${id} was deleted` })),
    )
  const accepted = (request: string): Accepted => ({ request, result: awaitResult(request) })
  const stop = (live: Live): Effect.Effect<RequestResult> => (live.interrupt(), live.result)

  // Another process cancels a request of ours by leaving word in the journal.
  const heed = Effect.map(pendingCancellations(journal), (ids) =>
    ids.forEach((id) => registry.live.get(id)?.interrupt()),
  )
  yield* inBackground(
    POLL_MS,
    Effect.suspend(() => (registry.live.size > 0 ? Effect.ignore(heed) : Effect.void)),
  )

  return {
    submit: Effect.fnUntraced(function* (submission, attendant = {}) {
      let stored: Effect.Effect<void, JournalError> = Effect.void
      const id = yield* start(submission, attendant, ({ request: { trail } }) => {
        trail.writer.sync()
        stored = trail.writer.flush
      })
      yield* stored
      return accepted(id)
    }),
    run: (submission, attendant = {}) =>
      Effect.suspend(() => {
        let ours: Live | undefined
        return start(submission, attendant, (live) => (ours = live)).pipe(
          Effect.flatMap((id) => ours?.result ?? awaitResult(id)),
          Effect.onInterrupt(() => (ours ? stop(ours) : Effect.void)),
        )
      }),
    find: accepted,
    status: (id) =>
      Effect.suspend(() => {
        const live = registry.live.get(id)
        return live ? Effect.succeed(resultOf(live.stored, live.request.trail.tally)) : storedStatus(runtime, id)
      }),
    cancel: (id) =>
      Effect.suspend(() => {
        const live = registry.live.get(id)
        return live ? stop(live) : cancelStored(runtime, id)
      }),
    resume: (attendant = {}, only) =>
      Effect.map(resumeOrphans(runtime, registry, origin, attendant, only), (ids) => ids.map(accepted)),
    running: () => registry.live.size,
    heldChars: registry.heldChars,
  }
})
