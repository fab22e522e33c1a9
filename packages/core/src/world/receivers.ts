// `notify` in world.json: the addresses that are told when a request ends, or waits for a person.
import { hash } from "node:crypto"
import { type InboxItem, USER } from "../requests/inbox.ts"
import type { Receiver } from "./world.ts"

/** What a notice is about. With no `item`, it is the request's end. */
export interface Occasion {
  /** The caller that sent the request. */
  readonly caller: string | undefined
  readonly item?: Pick<InboxItem, "kind" | "to"> | undefined
}

/** A caller hears only what is addressed to the user of its own requests, and a person only of their own inbox. */
export function isToldOf(receiver: Receiver, { caller, item }: Occasion): boolean {
  if (!receiver.on.includes(item ? "waiting" : "ended")) return false
  if (receiver.person !== undefined) return item?.to === receiver.person
  if (receiver.caller === undefined) return true
  return receiver.caller === caller && (!item || (item.kind === "question" && item.to === USER))
}

/** All that tells receivers apart, but for their addresses. */
export const audienceOf = ({ secretEnv, caller = "", person = "" }: Receiver): string =>
  `${secretEnv}/${caller}/${person}/`

/** What the journal calls a receiver. No address can be got back from it, so notices go only where world.json says now. */
export const receiverKey = (receiver: Receiver): string =>
  audienceOf(receiver) + hash("sha256", receiver.url, "base64url").slice(0, 16)
