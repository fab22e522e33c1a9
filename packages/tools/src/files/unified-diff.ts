// @effect-diagnostics experimentalApiUsage:off
import * as TextDiff from "effect/TextDiff"

export interface DiffInput {
  readonly before: string
  readonly after: string
  readonly oldName: string
  readonly newName: string
}

/** The diff's lines: none if the texts are the same. */
export function unifiedDiff({ before, after, oldName, newName }: DiffInput): ReadonlyArray<string> {
  // Past this many edits a longer diff is accepted, so unrelated files take linear time.
  const edits = TextDiff.lines(before, after, { maxEdits: 500 })
  return TextDiff.unified(edits, { fromFile: oldName, toFile: newName }).split("\n").slice(0, -1)
}
