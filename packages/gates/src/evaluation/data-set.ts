import * as Schema from "effect/Schema"
import { limits } from "@village/core/limits"
import { Outcome } from "@village/core/assessment/review-record"

/** The task, the answer, and what the tools returned, if any were used. */
const Texts = Schema.Tuple([Schema.String, Schema.String, Schema.NullOr(Schema.String)])

const Split = Schema.Literals(["tune", "final"])

const Case = Schema.Struct({
  id: Schema.NonEmptyString,
  /** Cases made from one situation share a group, because they do not succeed or fail independently. */
  groupId: Schema.NonEmptyString,
  split: Split,
  /** For `request_fit`, `grounding` and `verification`. */
  expected: Schema.Tuple([Outcome, Outcome, Outcome]),
  ja: Texts,
  en: Texts,
})
export type Case = typeof Case.Type

function conflict(cases: ReadonlyArray<Case>): string | undefined {
  const ids = new Set<string>()
  const splits = new Map<string, Case["split"]>()
  for (const { id, groupId, split } of cases) {
    if (ids.has(id)) return `two cases have the id ${JSON.stringify(id)}`
    if ((splits.get(groupId) ?? split) !== split)
      return `the group ${JSON.stringify(groupId)} is in both splits: keep all its cases in \`tune\` or all in \`final\``
    ids.add(id)
    splits.set(groupId, split)
  }
  return undefined
}

export const DataSet = Schema.Array(Case).check(
  Schema.isBetweenLength(1, limits.reviewCases),
  Schema.makeFilter(conflict),
)
