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
  ["tests that stop before any plan", report(0, "ok 1 adds\n"), "unverified", "no_plan"],
  ["a version line and no more", report(0, "TAP version 13\n"), "unverified", "no_plan"],
  ["a stop after one suite", report(0, "# Subtest: a\n    ok 1\n    1..1\n"), "unverified", "no_plan"],
  ["a second run that stops before its plan", report(0, "ok 1\n1..1\nok 1"), "unverified", "no_plan"],
  ["a second run that only began", report(0, "TAP version 13\nok 1\n1..1\nTAP version 13"), "unverified", "no_plan"],
  ["a YAML block that is never closed", report(0, "1..2\nok 1\n  ---\n  a: 1\nnot ok 2"), "failed", "tests_failed"],
  ["skipped tests in braces", report(0, "1..1\nok 1 - a {\n    1..1\n    ok 1 # SKIP\n}"), "unverified", "skipped"],
  ["running out of time", report("timeout"), "failed", "timeout"],
  ["an empty plan", report(0, "1..0 # SKIP no browser"), "unverified", "skipped"],
  ["only skipped tests", report(0, "    ok 1 - a # SKIP\n    1..1\nok 1 - suite\n1..1"), "unverified", "skipped"],
  ["a pass from before the last write", report(0, "", true), "unverified", "stale"],
  ["a command that could not start", report("not_started"), "unverified", "not_started"],
  ["no run", checkReport(["npm", "test"], undefined, false), "unverified", "missing"],
])("a check's standing after %s", (_, check, status, reason) => {
  expect([check.status, check.reason]).toEqual([status, reason])
})

test.each(["ok", "ok\nok - built", "ok  \texample.com/shop\t0.2s", "not ok to cache", "1..10 of 40 files"])(
  "%j is not TAP, so its exit code decides and no test is counted",
  (output) => {
    expect(describeCheck(report(0, output))).toBe("npm test: passed (exit code 0)")
  },
)

test("in TAP, an `ok` with no number counts", () => {
  const { status, tests } = report(0, "1..3\nok\nok adds\nok - subtracts")
  expect([status, tests]).toEqual(["passed", { passed: 3, failed: 0, skipped: 0 }])
})

test("nothing in a test's YAML block counts", () => {
  const block = "  ---\r\n  log: |\r\n    not ok 1\r\n    ...\r\n\r\n    Bail out!\r\n    ok 2\r\n  ...\r\n"
  const { status, tests } = report(0, `ok 1 - a\r\n${block}    ok 1 - inner\r\n    1..1\r\nok 2 - b\r\n1..2`)
  expect([status, tests]).toEqual(["passed", { passed: 2, failed: 0, skipped: 0 }])
})

test("a check is described by its command, standing and counts", () => {
  expect(describeCheck(report(1, "ok 1\nnot ok 2\n1..2\n# fail 1"))).toBe(
    "npm test: failed (exit code 1; tests: 1 passed, 1 failed, 0 skipped)",
  )
})
