import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"
import { substitute } from "./substitute.ts"

test("sd shows a diff, and writes only with apply", async () => {
  const v = scratchVillage({ a: "one\ntwo\n" })
  const args = { path: "a", pattern: "two", replacement: "2" }
  const diff = "--- a\n+++ a\n@@ -1,2 +1,2 @@\n one\n-two\n+2"
  expect(await v.call("sd", args)).toBe(`1 match. Nothing is written until you pass apply: true.\n${diff}`)
  expect(v.read("a")).toBe("one\ntwo\n")
  expect(await v.call("sd", { ...args, apply: true })).toBe(`1 match. Written to a.\n${diff}`)
  expect(await v.call("sd", { ...args, apply: true })).toBe("No matches: a is unchanged.")
  expect(v.read("a")).toBe("one\n2\n")
})

test("a file keeps its BOM and line endings", async () => {
  const v = scratchVillage({ a: "\uFEFFone\r\ntwo\nthree\r\n" })
  await v.call("sd", { path: "a", pattern: "^one$", replacement: "1\n1", apply: true })
  expect(v.read("a")).toBe("\uFEFF1\r\n1\r\ntwo\nthree\r\n")
})

test.each([
  ["a=1 b=2", "(\\w)=(?P<n>\\d)", "${n}=$1", "1=a 2=b"],
  ["a", "a", "$$1 $5 ${name} $& \\n", "$1 $5 ${name} $& \\n"],
  ["b", "(a)?b", "[$1]", "[]"],
  ["a\nb\n", "^", "# ", "# a\n# b\n"],
  ["a\r\nb\r\n", ".*", "<$0>", "<a>\r\n<b>\r\n"],
  ["a\r\nb\r\nc", "a\\nb\\n", "", "c"],
  ["a\r\nb\nc", "(?s)(a.*c)", "$1!", "a\r\nb\nc!"],
  ["a\r\nb\r\n", "\\r\\n", "\n", "a\nb\n"],
  ["😀 語", " *", "", "😀語"],
  ["a  \nb\n", "[ ]*$", ";", "a;\nb;\n"],
  ["a,,b", "[^,]*", "'$0'", "'a','','b'"],
  ["a b", "\\b", "|", "|a| |b|"],
  ["Ab", "(?i)a", "x", "xb"],
  ["a || b", "\\|\\||b", "x", "a x x"],
  ["a || b", "[||]+", "or", "a or b"],
])("in %j, %s to %j gives %j", (text, pattern, replacement, after) => {
  expect(substitute({ text, pattern, replacement }).after).toBe(after)
})

test.each([
  ["return sum || 0", "return sum ?? 0"],
  ["return sum || 0", ""],
  ["(sum || 0)", "sum"],
  ["return (sum || 0)", "return sum"],
  ["sum|", "total"],
  ["sum|", ""],
  ["x*", "-"],
  [".*?", "-"],
])("%s, which matches the empty string by mistake, is not replaced by %j", async (pattern, replacement) => {
  const v = scratchVillage({ a: "return sum || 0\n" })
  expect(await v.call("sd", { path: "a", pattern, replacement, apply: true })).toMatch(/^FAILED .*empty.*literal: true/)
  expect(v.read("a")).toBe("return sum || 0\n")
})

test("literal takes both sides as plain text", () => {
  expect(substitute({ text: "f(a.b)", pattern: "(a.b)", replacement: "$$0", literal: true }).after).toBe("f$$0")
})

test("a bad pattern is told what is supported", async () => {
  const result = await scratchVillage({ a: "a" }).call("sd", { path: "a", pattern: "(?=a)", replacement: "" })
  expect(result).toMatch(/^FAILED .*Lookaround.*literal: true/)
})

test("a pattern that would make a backtracking engine run for ever gets its answer", async () => {
  const v = scratchVillage({ a: `${"a".repeat(5000)}!` })
  expect(await v.call("sd", { path: "a", pattern: "(a+)+$", replacement: "" })).toMatch(/^No matches/)
})

test("a slow replacement leaves the process free, and can be cancelled", async () => {
  const text = "a".repeat(1_000_000)
  const v = scratchVillage({ a: text })
  const { run } = v.prepare("sd", { path: "a", pattern: "a.*b|a", replacement: "", apply: true })
  const exit = await Effect.runPromiseExit(run, { signal: AbortSignal.timeout(500) })
  expect([Exit.hasInterrupts(exit), v.read("a") === text]).toEqual([true, true])
})

test("diff compares two files, a page at a time", async () => {
  const v = scratchVillage({ a: "a\n".repeat(400), b: "b\n".repeat(400) })
  expect(await v.call("diff", { old_path: "a", new_path: "a" })).toBe("The files are the same.")
  expect(await v.call("diff", { old_path: "a", new_path: "b" })).toMatch(/^--- a\n\+\+\+ b\n[^]*offset: 500 to read on/)
  expect(await v.call("diff", { old_path: "a", new_path: "b", offset: 801 })).toBe("+b\n+b")
})
