import type { Judge, RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { words } from "./words.ts"

type Tone = "good" | "live" | "warn" | "bad" | "plain"

export const Badge = ({ tone, text }: { tone: Tone; text: string }): JSX.Element => (
  <span class={`badge ${tone}`}>{text}</span>
)

type Standing = Pick<RequestSummary, "status" | "held" | "returned" | "partial">

/** `status` alone says "running" of a request that nobody is working on, and "answered" of one that went wrong. */
function standingOf({ status, held, returned, partial }: Standing) {
  if (status === "running") return held ?? status
  if (status !== "answered") return status
  return partial ? "partial" : returned ? "returned" : status
}

const REQUEST_TONES: Record<ReturnType<typeof standingOf>, Tone> = {
  queued: "plain",
  running: "live",
  waiting: "warn",
  answered: "good",
  partial: "bad",
  returned: "warn",
  failed: "bad",
  budget_exhausted: "warn",
  timeout: "warn",
  undecided: "warn",
  cancelled: "plain",
}

/** With `quiet`, a request that was simply answered has none. */
export function RequestBadge({ of, quiet }: { of: Standing; quiet?: boolean }): JSX.Element | null {
  const shown = standingOf(of)
  if (quiet && shown === "answered") return null
  return <Badge tone={REQUEST_TONES[shown]} text={words().requestStatus[shown]} />
}

export const JudgeBadge = ({ status }: Pick<Judge, "status">): JSX.Element => (
  <Badge
    tone={status === "active" ? "good" : status === "disabled" ? "plain" : "bad"}
    text={words().judgeStatus[status]}
  />
)
