// `notify` in world.json: the addresses that are told when a request ends, or waits for a person.
import { hash } from "node:crypto"
import * as Function from "effect/Function"
import type { Receiver, World } from "../world/world.ts"
import type { InboxItem } from "./inbox.ts"

/** One for a caller or a person who has been taken out of world.json hears no more. */
export const receiversOf = Function.memoize(({ notify, callers, people }: World): ReadonlyArray<Receiver> => {
  const isIn = (list: ReadonlyArray<{ readonly id: string }>, wanted: string | undefined): boolean =>
    wanted === undefined || list.some(({ id }) => id === wanted)
  return notify.filter(({ caller, person }) => isIn(callers, caller) && isIn(people, person))
})

/** What a notice is about. With no `item`, it is the request's end. */
export interface Occasion {
  /** The caller that sent the request. */
  readonly caller: string | undefined
  readonly item?: Pick<InboxItem, "kind" | "to"> | undefined
}

/** A caller hears only of its own requests, none of which waits for an audit, and a person only of their own inbox. */
export function isToldOf(receiver: Receiver, { caller, item }: Occasion): boolean {
  if (!receiver.on.includes(item ? "waiting" : "ended")) return false
  if (receiver.person !== undefined) return item?.to === receiver.person
  if (receiver.caller === undefined) return true
  return receiver.caller === caller && item?.kind !== "audit"
}

/** All that tells receivers apart, but for their addresses. */
export const audienceOf = ({ secretEnv, caller = "", person = "" }: Receiver): string =>
  `${secretEnv}/${caller}/${person}/`

/** What the journal calls a receiver. No address can be got back from it, so notices go only where world.json says now. */
export const receiverKey = (receiver: Receiver): string =>
  audienceOf(receiver) + hash("sha256", receiver.url, "base64url").slice(0, 16)
