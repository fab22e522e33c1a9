import * as fc from "fast-check"
import { expect, test } from "vitest"
import { passagesOf } from "./passages.ts"

test("the passages of a long message hold every character of it", async () => {
  const gaps = fc.array(fc.constantFrom("", "", " ", ". ", "。", "\n", " ".repeat(400)), { minLength: 1, maxLength: 9 })
  await fc.assert(
    fc.property(gaps, (gaps) => {
      const message = Array.from({ length: 700 }, (_, at) => `語${at}😀${gaps[at % gaps.length]}`).join("")
      const passages = passagesOf(message)
      expect(passages.join("").replaceAll(/\s/g, "")).toBe(message.replaceAll(/\s/g, ""))
      expect(passages.every((passage) => passage.length < 1000 && passage.isWellFormed())).toBe(true)
    }),
    { seed: 1, numRuns: 50 },
  )
})
