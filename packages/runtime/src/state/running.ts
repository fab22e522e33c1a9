import type { Budget } from "@village/core/budget/budget"
import type { Delivery, Outcome } from "@village/core/delivery/delivery"
import type { Facts } from "@village/core/facts/fact"
import type { ThreadEntry } from "@village/core/delivery/thread"
import type { HostHealth } from "@village/core/http/retry"
import type { Taught } from "@village/core/learning/taught"
import type { SharedCost } from "@village/core/requests/submission"
import type { Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import type { Store } from "@village/store/journal/journal"
import type { StoredRequest } from "@village/store/journal/requests"
import type { WorkspaceSource } from "@village/workspace/source"
import type * as Effect from "effect/Effect"
import type { Models } from "../models/models.ts"
import type { Conversation, Ticket } from "./conversation.ts"
import type { Within } from "./deadlines.ts"
import type { Events } from "./events.ts"
import type { FolderUses } from "./folder-uses.ts"
import type { Hooks } from "./hooks.ts"
import type { MemberLookup } from "./member.ts"
import type { OpenExchange } from "./open-exchange.ts"
import type { Quarantine } from "./quarantine.ts"
import type { EventSinks, RequestJournal } from "./request-journal.ts"
import type { Requester } from "./requester.ts"
import type { Snapshots } from "./snapshots.ts"
import type { Waiting } from "./waiting.ts"

/** What all of a village's requests share. The composition root makes it. */
export interface Runtime {
  readonly source: WorkspaceSource
  readonly store: Store
  readonly models: Models
  /** For a lesson that comes when this process may no longer have its conversation. */
  readonly addLesson: (taught: Taught) => Effect.Effect<void, JournalError>
  /** Begins what a request has left to be done `afterwards`. */
  readonly runAfterwards: (work: Effect.Effect<void>) => void
  readonly hooks: Hooks
  readonly snapshots: Snapshots
  /** The names of the tools that the program which opened the village has brought. */
  readonly ownTools: ReadonlyArray<string>
  /** The time of day, which can jump. */
  readonly now: () => number
  /** For time limits and durations. */
  readonly uptime: () => number
  /** What is known of the chat host at a base URL. */
  readonly hostAt: (baseUrl: string) => HostHealth
  readonly within: Within
  readonly folders: FolderUses
  readonly quarantine: Quarantine
  readonly log: EventSinks["log"]
  readonly events: Events
  /** These two are kept in the process's own name. In a cluster, `store` is a conversation's. */
  readonly sharedCostBudget: (cost: SharedCost) => Budget
  readonly dailyBudget: (dailyTokenBudget: number, now: number, caller?: string) => Budget
  /** Passed in, since a delivery reaches a member and a member makes deliveries. */
  readonly members: MemberLookup
}

/** A delivery that waits for a work folder. It has no place in an inbox yet, so that others can still reach its target. */
export interface HeldDelivery {
  readonly delivery: Delivery
  readonly behind: Delivery
  readonly release: () => void
}

/** One request while it runs. Everything in its tree has this same one. */
export interface RunningRequest extends Pick<StoredRequest, "id" | "created" | "submission" | "slept"> {
  readonly runtime: Runtime
  readonly workspace: Workspace
  readonly conversation: Conversation
  readonly requester: Requester
  readonly journal: RequestJournal
  readonly waiting: Waiting
  /** When it was made, by the runtime's `uptime`. */
  readonly began: number
  /** The user's message, on its way to the member that they addressed. */
  readonly first: Delivery
  /** When its `timeoutSecs` are up, by the time of day. */
  readonly deadline: number
  /** Stops its whole tree, and ends it with this. */
  readonly endWith: (outcome: Outcome) => void
  /** The limits that an attempt which starts now must keep within. */
  readonly budgets: () => ReadonlyArray<Budget>
  /** By step: the places in inboxes that its deliveries hold. */
  readonly tickets: Map<string, Ticket>
  /** By step, in the order of their coming: its deliveries that wait for a work folder. Unset until one does. */
  held?: Map<string, HeldDelivery>
  /** Who it takes turns with in work folders. Unset until it uses one. */
  folders?: FolderUses
  /** Its own and its conversation's. They are set before its first delivery. */
  facts: Facts
  /** By step, in the order of their beginning: its exchanges that are with judges. */
  readonly exchanges: Map<string, OpenExchange>
  /** What the user's thread already says of it, if anything. */
  inThread?: Pick<ThreadEntry, "status" | "reply">
  /** What is begun once it has left this process, so that it holds nothing up. */
  afterwards?: Array<Effect.Effect<void>>
  /** Set once a servant that can write in a work folder has taken a turn. */
  canWrite?: true
  /** How many of its turns have processes running in the background, which would not survive its falling asleep. */
  inBackground?: number
  /** How many writes its tools have made. */
  writes: number
  /** Whether it has been cancelled, or interrupted by a shutdown. */
  stopped: boolean
}
