import * as Schema from "effect/Schema"

export const TapSummary = Schema.Struct({
  passed: Schema.Int,
  failed: Schema.Int,
  skipped: Schema.Int,
  /** No plan covers some of its tests, so the run may have stopped early. */
  unplanned: Schema.optionalKey(Schema.Boolean),
})
export type TapSummary = typeof TapSummary.Type

const VERSION = /^TAP version \d+$/
const PLAN = /^1\.\.(\d+)\s*(?:#|$)/
// `go test` begins its lines with `ok`, two spaces and a tab.
const TEST = /^(not )?ok(?! {2}\t)(?:\s|$)/
const NUMBERED_TEST = /^(?:not )?ok \d+(?:\s|$)/
const DIRECTIVE = /(?<!\\)#\s*(?:skip|todo)/i
// Node's runner counts a cancelled test in its closing comments, which also outlast a cut in the middle of the output.
const FAILURE_COUNT = /^# (?:fail|cancelled) +(\d+)$/

interface Line {
  readonly indent: number
  readonly text: string
}

/** The lines that are not blank, nor in the YAML block under a test, which may quote anything. */
function linesOf(output: string): ReadonlyArray<Line> {
  const lines: Array<Line> = []
  let blockIndent: number | undefined
  for (const raw of output.split("\n")) {
    const line = { indent: raw.search(/\S/), text: raw.trim() }
    if (line.text === "") continue
    if (blockIndent !== undefined && line.indent >= blockIndent) {
      if (line.indent === blockIndent && line.text === "...") blockIndent = undefined
      continue
    }
    const previous = lines.at(-1)
    const opensBlock = line.text === "---" && previous && TEST.test(previous.text) && line.indent > previous.indent
    blockIndent = opensBlock ? line.indent : undefined
    lines.push(line)
  }
  return lines
}

/** The tests in a command's output, or undefined if it is not TAP. A bail-out or an unmet plan counts as failed. */
export function readTap(output: string): TapSummary | undefined {
  const lines = linesOf(output)
  const outermost = (pattern: RegExp) => lines.filter(({ indent, text }) => indent === 0 && pattern.test(text))
  const sum = (pattern: RegExp) => outermost(pattern).reduce((n, { text }) => n + Number(pattern.exec(text)?.[1]), 0)
  const versions = outermost(VERSION).length
  const plans = outermost(PLAN).length
  if (versions === 0 && plans === 0 && !lines.some(({ text }) => NUMBERED_TEST.test(text))) return undefined

  const counts = { passed: 0, failed: 0, skipped: 0 }
  for (const [index, { text }] of lines.entries()) {
    if (text.startsWith("Bail out!")) counts.failed++
    if (!TEST.test(text)) continue
    const outcome = DIRECTIVE.test(text) ? "skipped" : text.startsWith("ok") ? "passed" : "failed"
    // A suite's own `ok` says nothing of whether any of its tests ran.
    if (outcome === "failed" || !isSuite(lines, index)) counts[outcome]++
  }
  const planned = sum(PLAN)
  return {
    ...counts,
    failed: Math.max(counts.failed, sum(FAILURE_COUNT), planned - outermost(TEST).length),
    // One command may make several runs, and each needs a plan of its own.
    unplanned: plans < Math.max(1, versions) || outermost(NUMBERED_TEST).length > planned,
  }
}

/** A suite's line comes straight after its tests' plan, or before that plan with an opening brace. */
function isSuite(lines: ReadonlyArray<Line>, index: number): boolean {
  const { indent, text } = lines[index]!
  const beside = lines[text.endsWith(" {") ? index + 1 : index - 1]
  return beside !== undefined && beside.indent > indent && PLAN.test(beside.text)
}
