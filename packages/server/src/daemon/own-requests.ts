// Requests, as the holder of a call's token may send and see them. The owner has them all, and a caller only its own.
import { quoted } from "@village/core/problems/problem"
import { storedName } from "@village/core/requests/caller-names"
import { resultFor } from "@village/core/requests/for-caller"
import type { RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import { receptionOf, targetsOf } from "@village/core/workspace/callers"
import { problemsReaching } from "@village/runtime/requests/preflight"
import type { Accepted } from "@village/runtime/requests/village"
import type { Requester } from "@village/runtime/state/requester"
import { findRequest, type StoredRequest } from "@village/store/journal/requests"
import { isKeyOfOtherText } from "@village/store/journal/steering"
import * as Effect from "effect/Effect"
import { ApiError, badField, type Failure, forbidden, keyConflict, notFound } from "../http/api-error.ts"
import { TokenHolder } from "../http/token-holders.ts"
import { type ListedMember, membersOf } from "../views/members.ts"
import type { Daemon } from "./daemon.ts"
import type { Intake } from "./intake.ts"

/**
 * Submissions and results have the names that the holder gave. A caller's results and streamed text have only what is
 * addressed to the user. A request that is not the holder's fails with the same 404 as one that does not exist.
 */
export interface OwnRequests extends Pick<Intake, "submit" | "run"> {
  /** Undefined for the owner. */
  readonly caller: string | undefined
  /** As `submit`, but keeps all of the text for `follow`, which gives each reader what is theirs to see. */
  readonly submitStreamed: (submission: Submission) => Effect.Effect<Accepted, Failure>
  /** Those that the holder may send to, the default first. */
  readonly members: Effect.Effect<ReadonlyArray<ListedMember>>
  /** The request as the journal has it, which is not for a caller's eyes. */
  readonly find: (id: string) => Effect.Effect<StoredRequest, Failure>
  readonly status: (id: string) => Effect.Effect<RequestResult, Failure>
  readonly cancel: (id: string) => Effect.Effect<RequestResult, Failure>
  /** Gives the id of the request that has the message. */
  readonly steer: (id: string, message: string, idempotencyKey?: string) => Effect.Effect<string, Failure>
}

const noRequest = (id: string): ApiError => notFound(`there is no request ${quoted(id)}`)

/** Only text for the user gets through. */
function filtered(requester: Requester | undefined): Requester | undefined {
  const onText = requester?.onText
  return onText ? { ...requester, onText: (piece) => piece.toUser && onText(piece) } : requester
}

function requestsOf({ village, intake, liveText }: Daemon, caller: string | undefined): OwnRequests {
  const shown = (result: RequestResult): RequestResult => resultFor(caller, result)
  const shownAccepted = ({ request, result, endedOrWaiting, ended }: Accepted): Accepted => ({
    request,
    result: Effect.map(result, shown),
    endedOrWaiting: Effect.map(endedOrWaiting, shown),
    ended: Effect.map(ended, (last) => ({ ...shown(last), status: last.status })),
  })

  /** The village's own refusals would name its other members, and quote its files. */
  const ensureMaySend = Effect.fnUntraced(function* ({ to, maxCost }: Pick<Submission, "to" | "maxCost">) {
    if (caller === undefined) return
    const workspace = yield* village.source.current
    const targets = targetsOf(workspace, caller)
    const target = to ?? receptionOf(workspace, caller)
    if (!targets.includes(target))
      return yield* forbidden(`this token cannot send to ${quoted(target)}, only to ${targets.join(", ")}`, "to")
    if (problemsReaching(workspace, target, false).length > 0)
      return yield* badField("to", `\`${target}\` cannot take a message now. \`village doctor\` tells the owner why.`)
    if (problemsReaching(workspace, target, maxCost !== undefined).length > 0)
      return yield* badField("maxCost", "a model has no price, so a cost limit cannot be kept. Use `budget`.")
  })

  /** Hands a submission to `send` under the caller's names. */
  function asCaller<Sent>(
    send: (submission: Submission, requester?: Requester) => Effect.Effect<Sent, Failure>,
    show: (sent: Sent) => Sent,
  ): typeof send {
    if (caller === undefined) return send
    const stored = (name: string | undefined) => name && storedName(caller, name)
    return Effect.fnUntraced(function* (submission, requester) {
      yield* ensureMaySend(submission)
      const { conversation, customer, idempotencyKey } = submission
      const names = {
        conversation: stored(conversation),
        customer: stored(customer),
        idempotencyKey: stored(idempotencyKey),
      }
      return show(yield* send({ ...submission, ...names, caller }, filtered(requester)))
    })
  }

  const find: OwnRequests["find"] = Effect.fnUntraced(function* (id) {
    const stored = yield* findRequest(village.store, id)
    return stored && (caller === undefined || stored.submission.caller === caller) ? stored : yield* noRequest(id)
  })

  const resultOf = Effect.fnUntraced(function* (id: string, read: Effect.Effect<RequestResult | undefined, Failure>) {
    if (caller !== undefined) yield* find(id)
    const result = yield* read
    return result ? shown(result) : yield* noRequest(id)
  })

  return {
    caller,
    members: Effect.map(village.source.current, (workspace) => membersOf(workspace, caller)),
    submit: asCaller(intake.submit, shownAccepted),
    submitStreamed: asCaller((submission) => intake.submit(submission, liveText.requester()), shownAccepted),
    run: asCaller(intake.run, shown),
    find,
    status: (id) => resultOf(id, village.status(id)),
    cancel: (id) => resultOf(id, Effect.uninterruptible(village.cancel(id))),
    steer: Effect.fnUntraced(function* (id, message, key) {
      yield* intake.ensureOpen
      if (caller !== undefined) yield* ensureMaySend((yield* find(id)).submission)
      const steered = yield* village.steer(id, message, key)
      if (!steered) return yield* noRequest(id)
      if (key !== undefined && (yield* isKeyOfOtherText(village.store, id, key, message)))
        return yield* keyConflict(`another message to the request ${id}`)
      return "submission" in steered ? (yield* intake.submit(steered.submission)).request : steered.request
    }),
  }
}

/** For the handler of a route that is `forCallers`. */
export const ownRequests = (daemon: Daemon): Effect.Effect<OwnRequests, ApiError, TokenHolder> =>
  TokenHolder.use((holder) =>
    holder.kind === "person"
      ? forbidden("a person's token has no requests")
      : Effect.succeed(requestsOf(daemon, holder.kind === "caller" ? holder.id : undefined)),
  )
