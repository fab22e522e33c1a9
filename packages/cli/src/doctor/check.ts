import type { Problem } from "@village/core/problems/problem"

/** A `problem` will fail a request; a `warning` is worth knowing. */
export type Status = "ok" | "warning" | "problem"

/** One thing that the doctor looked at. */
export interface Check {
  readonly subject: string
  readonly status: Status
  readonly summary: string
  readonly details?: ReadonlyArray<string>
}

export const fromProblem = (subject: string, status: Status, { message, fix }: Problem): Check => ({
  subject,
  status,
  summary: message.replace(`${subject}: `, ""),
  details: fix ? [fix] : [],
})

/** The first few of what may be hundreds. */
export const some = (ids: ReadonlyArray<string>): string =>
  ids.length > 8 ? `${ids.slice(0, 8).join(", ")} and ${ids.length - 8} more` : ids.join(", ")
