import type { VillageEvent } from "@village/core/events/event"
import type { Invalid } from "@village/core/problems/problem"
import type { PersonsAnswer } from "@village/core/requests/approval"
import type { InboxPage, ItemDetail, SettleError } from "@village/core/requests/inbox"
import type { FinalStatus, RequestResult } from "@village/core/requests/result"
import type { Submission } from "@village/core/requests/submission"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredStep } from "@village/store/journal/steps"
import type { InboxFilter } from "@village/store/journal/waits"
import type { WorkspaceSource } from "@village/workspace/source"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Models } from "../models/models.ts"
import type { Events } from "../state/events.ts"
import type { Requester, RequesterOf } from "../state/requester.ts"
import type { Snapshots } from "../state/snapshots.ts"

export type Ended = RequestResult & { readonly status: FinalStatus }

/** A request that is stored, and runs whether or not anyone waits for it. */
export interface Accepted {
  readonly request: string
  /**
   * Still says `running` if all that is left is to wait for a person to answer a message or a question, if the village
   * was closed first, or if the request's process died.
   */
  readonly result: Effect.Effect<RequestResult, JournalError>
  /** As `result`, but it waits even if its process dies and another has to resume it. */
  readonly endedOrWaiting: Effect.Effect<RequestResult, JournalError>
  /** Waits for people too, and outlasts its process. Fails if the journal stops it. */
  readonly ended: Effect.Effect<Ended, JournalError>
}

/** The request that has a steering message, with that message's id, or else what to submit, since nobody is at work to hear it. */
export type Steered = { readonly request: string; readonly message: string } | { readonly submission: Submission }

/** What a daemon can do only in a cluster. */
export interface Membership {
  /** Leaves new conversations to the other daemons. */
  readonly retire: Effect.Effect<void>
}

/** A running village. Every interface is a thin front on this. */
export class Village extends Context.Service<
  Village,
  {
    /** The one way in. Once it returns, the request would survive a power cut. The answer to a question gives the request that asked. */
    readonly submit: (submission: Submission, requester?: Requester) => Effect.Effect<Accepted, Invalid | JournalError>
    /** Submits and waits. Interrupting it cancels a request that has not waited for a person. A batch's row can begin with the `steps` of an earlier try. */
    readonly run: (
      submission: Submission,
      requester?: Requester,
      steps?: ReadonlyArray<StoredStep>,
    ) => Effect.Effect<RequestResult, Invalid | JournalError>
    /** A request that was submitted earlier, to this process or another. */
    readonly find: (request: string) => Accepted
    /** A request as it stands, whichever process runs it. */
    readonly status: (request: string) => Effect.Effect<RequestResult | undefined, JournalError>
    /**
     * Returns once the request has ended and that is stored. One that had already ended keeps its result. It is still
     * `running` if its process does not respond, and is then cancelled when that process goes on or dies.
     */
    readonly cancel: (request: string) => Effect.Effect<RequestResult | undefined, JournalError>
    /**
     * Adds a message to a request, whichever process has it. Once it returns, no write begins that was asked for before.
     * A repeat with the same `idempotencyKey` adds nothing.
     */
    readonly steer: (
      request: string,
      message: string,
      idempotencyKey?: string,
    ) => Effect.Effect<Steered | undefined, Invalid | JournalError>
    /** Runs on a sleeping request that has cause to wake, such as the one that a steering message has become. */
    readonly takeUp: (request: string, requester: Requester) => Effect.Effect<Accepted, JournalError>
    readonly inbox: (filter?: InboxFilter) => Effect.Effect<InboxPage, Invalid | JournalError>
    /** An item with why it came, whether or not it still waits. */
    readonly item: (id: string) => Effect.Effect<ItemDetail | undefined, JournalError>
    /** Checks a `Settlement` and stores it. This process runs the item's request on, unless another will. */
    readonly settle: (
      id: string,
      body: unknown,
      requester?: Requester,
    ) => Effect.Effect<Accepted, SettleError | JournalError>
    /** Answers an approval that a request waits for, whichever process has it. False if it has been answered already. */
    readonly answer: (id: string, answer: PersonsAnswer) => Effect.Effect<boolean, JournalError>
    /** A daemon says here who hears of the requests that have lost their own requester. */
    readonly attend: (requesterOf: RequesterOf) => void
    /** A daemon's look for sleeping requests that have been answered or cancelled elsewhere, or whose time is up. */
    readonly wakeDue: Effect.Effect<void, JournalError>
    /**
     * Takes up the unfinished requests of dead processes: for a daemon those of daemons, and otherwise all, or those of
     * these `conversations`. Of those that wait for people, it takes only the ones that can go on and that no daemon will.
     */
    readonly resume: (
      requester?: Requester,
      conversations?: ReadonlySet<string>,
    ) => Effect.Effect<ReadonlyArray<Accepted>, JournalError>
    /** Carries out each timeout that no daemon will, and that only hands a message to another person. It calls no model. */
    readonly passOnOverdue: Effect.Effect<void, JournalError>
    readonly events: Events
    /** Tells the log and the subscribers of an event that belongs to no request. */
    readonly announce: (event: VillageEvent) => void
    readonly cluster?: Membership
    /** How many requests this process is running. Those that sleep are not among them. */
    readonly running: () => number
    /** The length of those requests' messages, together. */
    readonly heldChars: () => number
    readonly source: WorkspaceSource
    readonly store: Store
    readonly snapshots: Snapshots
    readonly models: Models
  }
>()("village/Village") {}
