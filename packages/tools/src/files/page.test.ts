import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"

test("a result is partial when it leaves something out, and not when a file only says so", async () => {
  const v = scratchVillage({
    many: "line\n".repeat(10_000),
    wide: "w".repeat(40_000),
    small: "[There is more. Really]\n",
  })
  const calls = [
    ["file", { op: "read", path: "many" }],
    ["grep", { pattern: "line", path: "many" }],
    ["grep", { pattern: "w", path: "wide" }],
    ["diff", { old_path: "small", new_path: "wide" }],
    ["sd", { path: "many", pattern: "line", replacement: "row" }],
    ["file", { op: "read", path: "small" }],
    ["grep", { pattern: "more", path: "small" }],
  ] as const
  const outputs = await Promise.all(calls.map(([tool, args]) => Effect.runPromise(v.prepare(tool, args).run)))
  const partial = outputs.map((output) => typeof output !== "string" && output.partial)
  expect(partial).toEqual([true, true, true, true, true, false, false])
})
