import * as fc from "fast-check"
import { expect, test } from "vitest"
import { matchesTool } from "./tool-names.ts"

test("in a tool's pattern, * is any run of characters and ? is any one", async () => {
  const textOf = (...chars) => fc.string({ unit: fc.constantFrom(...chars), maxLength: 6 })
  const agrees = fc.property(textOf("a", "b", "*", "?"), textOf("a", "b"), (pattern, name) => {
    const regex = new RegExp(`^${pattern.replaceAll("*", ".*").replaceAll("?", ".")}$`)
    expect(matchesTool(pattern, name)).toBe(regex.test(name))
  })
  await fc.assert(agrees, { seed: 1, numRuns: 2000 })
})

test("a pattern of many stars gives its answer for a long name", () => {
  expect(matchesTool(`${"*a".repeat(20)}*b*`, "a".repeat(200))).toBe(false)
})
