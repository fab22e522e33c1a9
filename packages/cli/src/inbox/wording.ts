import { displayWidth } from "@village/core/problems/excerpt"
import { USER } from "@village/core/requests/inbox"
import type { ExplainedItem } from "@village/server/views/bodies"
import { harmless, type Piece, styled } from "../terminal/output.ts"
import { pairsFor } from "../terminal/pairs.ts"

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const

/** In its largest unit, once there are two of those: `90 min`, `3 d`. */
function roughly(ms: number): string {
  const seconds = Math.max(0, ms / 1000)
  const [unit, size] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["s", 1]
  return `${Math.floor(seconds / size)} ${unit}`
}

/** On one line of at most `columns`. */
export function oneLine(text: string, columns = Infinity): string {
  let line = ""
  let width = 0
  for (const character of harmless(text.replaceAll(/\s+/g, " ").trim())) {
    width += displayWidth(character)
    if (width >= columns) return `${line}…`
    line += character
  }
  return line
}

export function headingOf({ id, kind, to, time, expires, isOpen }: ExplainedItem, now: number): Array<Piece> {
  const left = expires === undefined ? "" : `, ${roughly(expires - now)} left`
  const state = isOpen ? styled("yellow", `waiting ${roughly(now - time)}${left}`) : styled("dim", "no longer waiting")
  return [styled("bold", id), `  ${kind} for ${to}  `, state]
}

/** Each step by which an item came, in order. */
export function whyOf({ rules, from, draftBy, forwardedBy, kind, judge }: ExplainedItem): Array<string> {
  if (kind === "label") return [`${judge} needs your answers to route this`]
  if (kind === "audit") return [`${judge} routed this alone, and your answers check it`]
  const steps = [
    ...rules.map(({ judge, rule, when }) => (when ? `${judge}, rule ${rule}: ${when}` : `${judge}: no rule matched`)),
    from !== USER && `asked by ${from}`,
    draftBy !== undefined && `an answer of ${draftBy}'s, to be checked`,
    forwardedBy !== undefined && `forwarded from ${forwardedBy}`,
  ].filter((step) => step !== false)
  return steps.length > 0 ? steps : ["sent straight here by the user"]
}

export function waysToSettle(item: ExplainedItem): Array<string> {
  const { id, kind, draftBy, mustMeetSchema } = item
  if (item.questions) return [`village inbox label ${id} ${pairsFor(item)}`]
  const answer = kind === "approval" ? "once|always|no" : mustMeetSchema ? "JSON" : "TEXT"
  return [
    ...(item.attachments ? [`village inbox show ${id} --save DIR`] : []),
    ...(draftBy === undefined ? [] : [`village inbox accept ${id}`]),
    `village inbox answer ${id} ${answer}`,
    ...(kind === "message" ? [`village inbox forward ${id} MEMBER`] : []),
  ]
}
