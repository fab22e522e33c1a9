export interface TapSummary {
  readonly passed: number
  readonly failed: number
  readonly skipped: number
}

// A test's number is optional, but `ok` and a word is also how other programs begin a line.
const TEST = /^[ \t]*(ok(?= \d| -| #|$)|not ok(?= |$))(.*)$/
const DIRECTIVE = /(?<!\\)#\s*(?:skip|todo)/i
const PLAN = /^1\.\.(\d+)/
// Node's runner counts a cancelled test in its closing comments, which also outlast a cut in the middle of the output.
const TALLY = /^# (?:fail|cancelled) +(\d+)$/

/** The tests in a command's output, or undefined if it holds no TAP. A bail-out or an unmet plan counts as failed. */
export function readTap(output: string): TapSummary | undefined {
  const counts = { passed: 0, failed: 0, skipped: 0 }
  let planned: number | undefined
  let reported = 0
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
    const plan = PLAN.exec(line)?.[1]
    if (plan !== undefined) planned = (planned ?? 0) + Number(plan)
    if (/^(?:not )?ok\b/.test(line)) reported++
    tallied += Number(TALLY.exec(line)?.[1] ?? 0)
  }
  counts.failed = Math.max(counts.failed, tallied, (planned ?? 0) - reported)
  return planned !== undefined || counts.passed + counts.failed + counts.skipped > 0 ? counts : undefined
}
