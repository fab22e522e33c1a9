import type { Judge, RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { words } from "./words.ts"

type Tone = "good" | "live" | "warn" | "bad" | "plain"

export const Badge = ({ tone, text }: { tone: Tone; text: string }): JSX.Element => (
  <span class={`badge ${tone}`}>{text}</span>
)

const REQUEST_TONES: Record<RequestSummary["status"] | "returned", Tone> = {
  running: "live",
  answered: "good",
  returned: "warn",
  failed: "bad",
  budget_exhausted: "warn",
  timeout: "warn",
  undecided: "warn",
  cancelled: "plain",
}

export function RequestBadge({ status, returned }: Pick<RequestSummary, "status" | "returned">): JSX.Element {
  const shown = returned ? "returned" : status
  return <Badge tone={REQUEST_TONES[shown]} text={words().requestStatus[shown]} />
}

export const JudgeBadge = ({ status }: Pick<Judge, "status">): JSX.Element => (
  <Badge
    tone={status === "active" ? "good" : status === "disabled" ? "plain" : "bad"}
    text={words().judgeStatus[status]}
  />
)
