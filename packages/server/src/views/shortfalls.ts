// Warnings about an answer. MCP and OpenAI clients often read only its text, so the warnings have to go there.
import { describeCheck } from "@village/core/assessment/check"
import type { CompletionReport } from "@village/core/assessment/completion-report"
import { findingsOf } from "@village/core/assessment/review-status"
import type { RequestResult } from "@village/core/requests/result"

function ofCompletion({ checks, gate, complete }: CompletionReport): Array<string> {
  const unpassed = checks.filter(({ status }) => status !== "passed")
  if (unpassed.length > 0) return unpassed.map((check) => `Required check ${describeCheck(check)}`)
  // A verdict in shadow decides nothing.
  if (complete || gate?.mode !== "active") return []
  return [`The completion gate did not find the work complete (${gate.status}: ${gate.action})`]
}

/** A sentence for each way in which the answer may be wrong or incomplete. */
export function shortfallsOf({ completion, partial, truncated, review, firstAnswer }: RequestResult): Array<string> {
  const doubts = review && firstAnswer === undefined ? findingsOf(review.questions) : []
  return [
    ...(completion ? ofCompletion(completion) : []),
    ...(partial ? ["A part of the work failed, timed out or was refused"] : []),
    ...(truncated ? ["A reply was cut short by a limit on its length or its tool calls, so it may be unfinished"] : []),
    ...(doubts.length > 0 ? [`A review has doubts about this answer that were not settled: ${doubts.join(", ")}`] : []),
  ]
}

export const hasFailedCheck = ({ completion }: RequestResult): boolean =>
  completion?.checks.some(({ status }) => status === "failed") ?? false

/** The lines that set these sentences apart from a servant's words. */
export const asWarnings = (sentences: ReadonlyArray<string>): string =>
  sentences.map((sentence) => `[Warning: ${sentence}]`).join("\n")
