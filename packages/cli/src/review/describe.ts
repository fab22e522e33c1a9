import type { ReviewRecord } from "@village/core/assessment/review-record"
import { findingsOf } from "@village/core/assessment/review-status"

/** `finished (reconsidered); findings: grounding` */
export function describeReview({ status, reason, questions, unverified }: ReviewRecord): string {
  const findings = findingsOf(questions).join(", ")
  const found = findings && `; ${unverified ? "unverified " : ""}findings: ${findings}`
  return `${status}${reason ? ` (${reason})` : ""}${found}`
}
