import { expect, test } from "vitest"
import { checkReport, describeCheck } from "./check.ts"
import { readTap } from "./tap.ts"

const report = (ended, output = "", stale = false) =>
  checkReport(["npm", "test"], { ended, tests: readTap(output) }, stale)

test.each([
  ["a clean exit", report(0, "ok, built"), "passed", undefined],
  ["passing TAP", report(0, "TAP version 13\r\nok 1 - a\r\nok 2 - b # SKIP\r\n1..2\r\n"), "passed", undefined],
  ["a failing test marked TODO", report(0, "ok 1\nnot ok 2 - b # TODO later\n1..2"), "passed", undefined],
  ["another package's `ok` lines", report(0, "ok  \texample.com/shop\t0.2s"), "passed", undefined],
  ["a non-zero exit, whatever it printed", report(3, "ok 1\n1..1"), "failed", "exit_code"],
  ["a failed test behind a clean exit", report(0, "ok 1\nnot ok 2 - b\n1..2"), "failed", "tests_failed"],
  ["a failed subtest", report(0, "    not ok 1 - inner\n    1..1\nok 1 - outer\n1..1"), "failed", "tests_failed"],
  ["a failed test whose name has an escaped #", report(0, "not ok 1 - a \\# skip b\n1..1"), "failed", "tests_failed"],
  ["a cancelled test", report(0, "ok 1\n1..2\n# fail 0\n# cancelled 1"), "failed", "tests_failed"],
  ["a failed test with no number", report(0, "ok 1\nnot ok the total"), "failed", "tests_failed"],
  ["a clean exit before the plan was met", report(0, "1..3\nok 1 - a"), "failed", "tests_failed"],
  ["two runs, each with its plan", report(0, "1..1\nok 1\n1..2\nok 1\nok the total"), "passed", undefined],
  ["a bail-out", report(0, "1..3\nok 1\nBail out! no database"), "failed", "tests_failed"],
  ["running out of time", report("timeout"), "failed", "timeout"],
  ["an empty plan", report(0, "1..0 # SKIP no browser"), "unverified", "skipped"],
  ["only skipped tests", report(0, "    ok 1 - a # SKIP\n    1..1\nok 1 - suite\n1..1"), "unverified", "skipped"],
  ["a pass from before the last write", report(0, "", true), "unverified", "stale"],
  ["a command that could not start", report("not_started"), "unverified", "not_started"],
  ["no run", checkReport(["npm", "test"], undefined, false), "unverified", "missing"],
])("a check's standing after %s", (_, check, status, reason) => {
  expect([check.status, check.reason]).toEqual([status, reason])
})

test("a check is described by its command, standing and counts", () => {
  expect(describeCheck(report(1, "ok 1\nnot ok 2\n1..2\n# fail 1"))).toBe(
    "npm test: failed (exit code 1; tests: 1 passed, 1 failed, 0 skipped)",
  )
})
