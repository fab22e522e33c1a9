import type { EventName } from "../events/event.ts"
import type { TimelineRow } from "./timeline.ts"

/** A servant in its turn, or a judge whose targets are in theirs. */
export interface Working {
  readonly id: string
  /** Who sent it the message. Unset for the user. */
  readonly from?: string | undefined
}

/** A timeline made of only these events is enough for `workingIn`. */
export const WORK_EVENTS: ReadonlyArray<EventName> = ["request start", "turn start", "turn", "judge", "judge fanout"]

export function workingIn(rows: ReadonlyArray<TimelineRow>): Array<Working> {
  /** By depth: the nearest servant or judge at or above the row that is being read. */
  const senders: Array<string | undefined> = []
  return rows.flatMap(({ kind, name, depth, end }) => {
    const from = senders[depth - 1]
    const isMember = kind === "turn" || kind === "judge"
    senders[depth] = isMember ? name : from
    return isMember && end === null ? [{ id: name, from }] : []
  })
}
