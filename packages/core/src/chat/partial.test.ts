import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"
import { isPartial } from "./partial.ts"

test("every result that leaves something out is known to be partial, and a whole one is not", async () => {
  const v = scratchVillage({ many: "line\n".repeat(10_000), wide: "w".repeat(40_000), small: "s\n" })
  const results = await Promise.all([
    v.call("file", { op: "read", path: "many" }),
    v.call("grep", { pattern: "line", path: "many" }),
    v.call("grep", { pattern: "w", path: "wide" }),
    v.call("diff", { old_path: "small", new_path: "wide" }),
    v.call("file", { op: "read", path: "small" }),
  ])
  expect(results.map(isPartial)).toEqual([true, true, true, true, false])
})
