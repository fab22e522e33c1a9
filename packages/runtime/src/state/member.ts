import type { Demand } from "@village/core/budget/budget"
import type { Delivery, DeliveryEnd } from "@village/core/delivery/delivery"
import type { Workspace } from "@village/core/workspace/workspace"
import type { JournalError } from "@village/store/journal/database"
import type * as Effect from "effect/Effect"
import * as Function from "effect/Function"
import type { RunningRequest } from "./running.ts"

/** Anyone who can be sent a message: a servant, a program or a judge. Only `deliver` calls one. */
export interface Member {
  readonly name: string
  /** With an inbox it takes one message at a time, in the order in which they came. Without, any number at once. */
  readonly hasInbox: boolean
  /** The smallest call that it would make. A message is refused if the budget could not pay for that. */
  readonly leastCall?: Demand | undefined
  /** Whatever goes wrong is its outcome, for the sender to act on. Only the journal's failure ends the request. */
  readonly receive: (request: RunningRequest, delivery: Delivery) => Effect.Effect<DeliveryEnd, JournalError>
}

/** Gives the member with that id, if it is of this kind. */
export type MemberKind = (workspace: Workspace, id: string) => Member | undefined

export type MemberLookup = (workspace: Workspace, id: string) => Member

/** Each member is made once for each workspace, by the first kind that knows it. */
export function lookUpAmong(kinds: ReadonlyArray<MemberKind>): MemberLookup {
  const madeFor = Function.memoize<Workspace, Map<string, Member>>(() => new Map())
  return (workspace, id) => {
    const made = madeFor(workspace)
    const member = made.get(id) ?? kinds.map((kind) => kind(workspace, id)).find(Boolean)
    // Targets come from a checked workspace, so a miss is a bug.
    if (!member) throw new Error(`there is no member ${id}`)
    made.set(id, member)
    return member
  }
}
