export interface TapSummary {
  readonly passed: number
  readonly failed: number
  readonly skipped: number
}

const TEST = /^[ \t]*(ok|not ok)(?= \d| -| #|$)(.*)$/
const DIRECTIVE = /(?<!\\)#\s*(?:skip|todo)/i
const PLAN = /^1\.\.(\d+)/
// Node's runner counts a cancelled test in its closing comments, which also outlast a cut in the middle of the output.
const TALLY = /^# (?:fail|cancelled) +(\d+)$/

/** The tests in a command's output, or undefined if it holds no TAP. A bail-out counts as a failed test. */
export function readTap(output: string): TapSummary | undefined {
  const counts = { passed: 0, failed: 0, skipped: 0 }
  let planned = false
  let tallied = 0
  let suite = false
  for (const line of output.split(/\r?\n/)) {
    const [, result, description = ""] = TEST.exec(line) ?? []
    if (result !== undefined) {
      const outcome = DIRECTIVE.test(description) ? "skipped" : result === "ok" ? "passed" : "failed"
      // A suite's own `ok` follows its tests' plan, and says nothing of whether any of them ran.
      if (!suite || outcome === "failed") counts[outcome]++
    } else if (line.trimStart().startsWith("Bail out!")) counts.failed++
    suite = line.startsWith(" ") && PLAN.test(line.trimStart())
    planned ||= PLAN.test(line)
    tallied += Number(TALLY.exec(line)?.[1] ?? 0)
  }
  counts.failed = Math.max(counts.failed, tallied)
  return planned || counts.passed + counts.failed + counts.skipped > 0 ? counts : undefined
}
