// Reading a review's record. Every request loads this, so it takes only types from the schemas.
import type { QuestionRecord, ReviewQuestion, ReviewRecord } from "./review-record.ts"

export const findingsOf = (questions: ReadonlyArray<QuestionRecord>): ReadonlyArray<ReviewQuestion> =>
  questions.filter(({ outcome }) => outcome === "finding").map(({ question }) => question)

/** The review of a request that has ended. One is left open only by cancelling a request whose process had died. */
export const closed = (review: ReviewRecord): ReviewRecord =>
  review.reason ? review : { ...review, status: "skipped", reason: "cancelled" }

/** What the log keeps of each change of status. */
export interface ReviewEvent extends Pick<ReviewRecord, "agent" | "status" | "reason" | "unverified"> {
  readonly findings: ReadonlyArray<ReviewQuestion>
}

export function reviewEvent(review: ReviewRecord): { readonly event: "review" } & ReviewEvent {
  const { agent, status, reason, questions, unverified } = review
  return { event: "review", agent, status, reason, findings: findingsOf(questions), unverified }
}
