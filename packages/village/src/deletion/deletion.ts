// Deleting a conversation, or all that is held of a customer: the same from the command line and from the daemon.
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import { givenName } from "@village/core/requests/caller-names"
import { forgetCases } from "@village/jev/load"
import { cacheDir } from "@village/models/embedded/cache-dir"
import type { Models } from "@village/runtime/models/models"
import { mustExist } from "@village/store/journal/conversations"
import { conversationsOf, customersEndingIn, isMarkedForgotten, markForgotten } from "@village/store/journal/customers"
import { ASIDE, JournalError } from "@village/store/journal/database"
import { deleteConversation, deleteCustomer, finishDeleting, notEnded } from "@village/store/journal/deletion"
import type { Store } from "@village/store/journal/journal"
import { unfinishedIn } from "@village/store/journal/requests"
import { itemsOf } from "@village/store/journal/waits"
import { sweepTmp } from "@village/tools/commands/request-tmp"
import { customersInCases, removeCasesOf } from "@village/workspace/customer-cases"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import { unlearning } from "./unlearning.ts"

/** As much of a village as deleting needs. A command opens the rest only if there is a request to cancel. */
export interface Deleting {
  readonly dir: string
  readonly store: Store
  readonly models: Models
  readonly cancel: (request: string) => Effect.Effect<unknown, Invalid | JournalError>
  /** Takes the text of the rows that have been deleted off the disk. */
  readonly finish: (effort: "quick" | "thorough") => Effect.Effect<void, JournalError>
}

export const finishingAtOnce =
  (dir: string, store: Store): Deleting["finish"] =>
  (effort) =>
    finishDeleting(store, loadWorkspace(dir), effort)

const AT_ONCE = { concurrency: 32 }

/** Requests that wait for a message or a question are cancelled. One that is at work stops the deletion. */
export const removeConversation = Effect.fnUntraced(function* (
  { dir, store, models, cancel, finish }: Deleting,
  name: string,
): Effect.fn.Return<void, Invalid | JournalError> {
  yield* mustExist(store, name)
  const unfinished = yield* unfinishedIn(store, name)
  const [atWork] = yield* Effect.filter(unfinished, ({ id, owner }) =>
    Effect.map(itemsOf(store, id), (items) => owner !== ASIDE && items.every(({ kind }) => kind === "approval")),
  )
  if (atWork) return yield* notEnded(name, atWork.id)
  yield* Effect.forEach(unfinished, ({ id }) => cancel(id), AT_ONCE)
  yield* unlearning(store, dir, models, deleteConversation(store, name))
  yield* sweepTmp(dir, store)
  const left = "The conversation is deleted, but some of its text may stay on the disk until another is."
  return yield* Effect.mapError(
    finish("thorough"),
    ({ message }) => new JournalError({ message: `${left} ${message}` }),
  )
})

/** What was deleted. */
export interface Forgotten {
  /** As the journal had it. */
  readonly customer: string
  readonly conversations: number
  readonly requests: number
  readonly memories: number
  readonly cases: number
}

/** A request that is cancelled may pass a message that nobody heard on to another. */
const CANCEL_ROUNDS = 3

const cancelAll = Effect.fnUntraced(function* ({ store, cancel }: Deleting, customer: string) {
  const unfinished = conversationsOf(store, customer).pipe(
    Effect.flatMap(Effect.forEach((name) => unfinishedIn(store, name))),
    Effect.map((found) => found.flat()),
  )
  for (let round = 0; round < CANCEL_ROUNDS; round++) {
    const requests = yield* unfinished
    if (requests.length === 0) return
    yield* Effect.forEach(requests, ({ id }) => cancel(id), AT_ONCE)
  }
})

/** Cancels their requests, and takes all of theirs off the disk. Undefined if there was nothing. */
export const forgetCustomer = Effect.fnUntraced(function* (
  village: Deleting,
  customer: string,
): Effect.fn.Return<Forgotten | undefined, Invalid | JournalError> {
  const { dir, store, models } = village
  yield* cancelAll(village, customer)
  const forget = Effect.gen(function* () {
    const rows = yield* deleteCustomer(store, customer)
    const cases = yield* removeCasesOf(dir, customer)
    if (cases > 0) yield* forgetCases(cacheDir(), dir)
    return { ...rows, cases }
  })
  const deleted = yield* unlearning(store, dir, models, forget)
  yield* sweepTmp(dir, store)
  const isKnown = Object.values(deleted).some((count) => count > 0)
  // Even with nothing to delete, since a run that was killed may have deleted the rows and erased nothing.
  yield* village.finish(isKnown ? "thorough" : "quick")
  return isKnown ? { customer, ...deleted } : undefined
})

/**
 * As `forgetCustomer`, for the owner, who can forget a caller's customer too. The name is that of the owner's own customer
 * if there is one, and else of the one caller's who has it. `namesakes` are the callers' customers that it leaves.
 */
export const forgetAsOwner = Effect.fnUntraced(function* (
  village: Deleting,
  name: string,
): Effect.fn.Return<(Forgotten & { readonly namesakes: ReadonlyArray<string> }) | undefined, Invalid | JournalError> {
  const { dir, store } = village
  const known = new Set([...(yield* customersEndingIn(store, name)), ...(yield* customersInCases(dir))])
  const namesakes = [...known].filter((each) => each !== name && givenName(each) === name).sort()
  const isOwn = known.has(name) || namesakes.length === 0 || (yield* isMarkedForgotten(store, name))
  if (!isOwn && namesakes.length > 1) {
    return yield* invalid(
      `${namesakes.length} callers have a customer ${quoted(name)}, and they may be different people`,
      `Name each that you mean: ${namesakes.join(", ")}`,
    )
  }
  if (isOwn && namesakes.length > 0) yield* markForgotten(store, name)
  const forgotten = yield* forgetCustomer(village, isOwn ? name : namesakes[0]!)
  return forgotten && { ...forgotten, namesakes: isOwn ? namesakes : [] }
})
