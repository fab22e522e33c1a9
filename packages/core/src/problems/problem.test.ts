import { expect, test } from "vitest"
import { formatProblem, placeOf, placesIn } from "./problem.ts"

function shown(text, word) {
  const start = text.indexOf(word)
  const place = placeOf(text, { start, end: start + word.length })
  return formatProblem({ path: "f", message: "wrong", place }).split("\n")
}

test("places count lines and columns from 1, and stop at the end of their line", () => {
  const place = placesIn("one\r\ntwo\n")
  expect(place({ start: 1, end: 7 })).toEqual({ line: 1, column: 2, length: 2, source: "one" })
  expect(place({ start: 5, end: 5 })).toEqual({ line: 2, column: 1, length: 1, source: "two" })
  expect(place({ start: 9, end: 9 })).toEqual({ line: 3, column: 1, length: 1, source: "" })
})

test("the caret stands under its word after tabs, wide characters and combining marks", () => {
  expect(shown("\t調べe\u0301 = 誤り", "誤り").slice(1)).toEqual(["  1 |   調べe\u0301 = 誤り", "    |           ^^^^"])
})

test("a very long line is clipped around the caret", () => {
  const [head, source, caret] = shown(`${"a".repeat(100_000)}HERE${"b".repeat(100_000)}`, "HERE")
  expect(head).toBe("f:1:100001: wrong")
  expect(source).toMatch(/^ {2}1 \| …a{80}HEREb{80}…$/)
  expect(caret.indexOf("^^^^")).toBe(source.indexOf("HERE"))
})

test("a file cannot send commands to the terminal that shows its mistakes", () => {
  expect(shown("\u001B[2J x", "x").join("")).not.toContain("\u001B")
  expect(formatProblem({ message: "no `\u001B[2J`" })).not.toContain("\u001B")
})
