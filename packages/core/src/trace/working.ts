import { laterKindOf } from "../delivery/later-steps.ts"
import type { EventName } from "../events/event.ts"
import type { TimelineRow } from "./timeline.ts"

/** A servant in its turn, a person who is waited for, or a judge that is deciding or whose targets are at work. */
export interface Working {
  readonly id: string
  /** Who sent it the message. Unset for the user. */
  readonly from?: string | undefined
}

/** A timeline made of only these events is enough for `workingIn`. */
export const WORK_EVENTS: ReadonlyArray<EventName> = [
  "request start",
  "turn start",
  "turn",
  "judge start",
  "judge",
  "judge fanout",
  "waiting",
  "settled",
]

export function workingIn(rows: ReadonlyArray<TimelineRow>): Array<Working> {
  /** By depth: the nearest member at or above the row that is being read. */
  const senders: Array<string | undefined> = []
  /** By depth: the last member there, who passes an answer on, and the last step of `then`, which sends one back. */
  const flows: Array<{ last: string; checker: string | undefined }> = []
  return rows.flatMap(({ kind, name, depth, step, end }) => {
    const isMember = kind === "turn" || kind === "judge" || kind === "wait"
    senders[depth] = isMember ? name : senders[depth - 1]
    if (!isMember) return []
    const later = laterKindOf(step)
    const before = flows[depth]
    flows[depth] = { last: name, checker: later === "then" ? name : before?.checker }
    const from = later === "then" ? before?.last : later === "retry" ? before?.checker : senders[depth - 1]
    return end === null ? [{ id: name, from }] : []
  })
}
