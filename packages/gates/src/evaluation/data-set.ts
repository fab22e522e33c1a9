import { ReviewOutcome } from "@village/core/assessment/review-record"
import { limits } from "@village/core/limits"
import * as Schema from "effect/Schema"
import cases from "./tuning-set.model-labelled.json" with { type: "json" }

/** The task, the answer, and what the tools returned, if any were used. */
const Texts = Schema.Tuple([Schema.String, Schema.String, Schema.NullOr(Schema.String)])

const Split = Schema.Literals(["tune", "final"])

const ReviewCase = Schema.Struct({
  id: Schema.NonEmptyString,
  /** Cases made from one situation share a group, because they do not succeed or fail independently. */
  groupId: Schema.NonEmptyString,
  split: Split,
  /** For `request_fit`, `grounding` and `verification`. */
  expected: Schema.Tuple([ReviewOutcome, ReviewOutcome, ReviewOutcome]),
  ja: Texts,
  en: Texts,
})
export type ReviewCase = typeof ReviewCase.Type

function conflict(cases: ReadonlyArray<ReviewCase>): string | undefined {
  const ids = new Set<string>()
  const splits = new Map<string, ReviewCase["split"]>()
  for (const { id, groupId, split } of cases) {
    if (ids.has(id)) return `two cases have the id ${JSON.stringify(id)}`
    if ((splits.get(groupId) ?? split) !== split)
      return `the group ${JSON.stringify(groupId)} is in both splits: keep all its cases in \`tune\` or all in \`final\``
    ids.add(id)
    splits.set(groupId, split)
  }
  return undefined
}

export const DataSet = Schema.Array(ReviewCase).check(
  Schema.isBetweenLength(1, limits.reviewCases),
  Schema.makeFilter(conflict),
)

/** Written and labelled by a model. It is for trying thresholds on, and is far too small to prove anything. */
export const tuningSet: ReadonlyArray<ReviewCase> = Schema.decodeUnknownSync(DataSet)(cases)
