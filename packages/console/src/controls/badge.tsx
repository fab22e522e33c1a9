import type { Judge, RequestSummary } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { words } from "../words/language.ts"

type Tone = "good" | "live" | "warn" | "bad" | "plain"

export const Badge = ({ tone, text }: { tone: Tone; text: string }): JSX.Element => (
  <span class={`badge ${tone}`}>{text}</span>
)

const REQUEST_TONES: Record<RequestSummary["status"], Tone> = {
  running: "live",
  answered: "good",
  failed: "bad",
  budget_exhausted: "warn",
  timeout: "warn",
  undecided: "warn",
  cancelled: "plain",
}

export const RequestBadge = ({ status }: Pick<RequestSummary, "status">): JSX.Element => (
  <Badge tone={REQUEST_TONES[status]} text={words().requestStatus[status]} />
)

export const JudgeBadge = ({ status }: Pick<Judge, "status">): JSX.Element => (
  <Badge
    tone={status === "active" ? "good" : status === "disabled" ? "plain" : "bad"}
    text={words().judgeStatus[status]}
  />
)
