import * as fc from "fast-check"
import { expect, test } from "vitest"
import { completionGate } from "./completion.ts"
import { cutState } from "./cut-state.ts"

const { example } = completionGate
const size = (value) => JSON.stringify(value).length

test("a state of exactly the limit is whole, and one character more is cut", () => {
  const state = { ...example, task_summary: "x".repeat(12_000 - size({ ...example, task_summary: "" })) }
  expect(cutState(state, 12_000)).toEqual(state)
  expect(cutState(state, 11_999).task_summary).toMatch(/x\[state truncated\]$/)
})

test("a long summary cannot push out the remaining issues", () => {
  const remaining_issues = ["Refunds are still wrong.".repeat(100)]
  const cut = cutState({ ...example, implementation_summary: "done ".repeat(20_000), remaining_issues }, 12_000)
  expect(cut).toEqual({
    ...example,
    remaining_issues,
    implementation_summary: expect.stringMatching(/^done .*\[state truncated\]$/),
  })
  expect(size(cut)).toBe(12_000)
})

test("a long list keeps its first items and stays a list", () => {
  const files = Array.from({ length: 5000 }, (_, n) => `src/${n}.js`)
  const { changed_files } = cutState({ ...example, changed_files: files }, 12_000)
  expect(changed_files.slice(0, -1)).toEqual(files.slice(0, changed_files.length - 1))
  expect(changed_files.at(-1)).toMatch(/\[state truncated\]$/)
})

test("whatever a state holds, it fits, keeps its fields, splits no character and marks each cut", async () => {
  const text = fc.string({ unit: "binary", maxLength: 200, size: "max" })
  const field = fc.oneof(text, fc.array(text), fc.dictionary(text, text), fc.boolean())
  await fc.assert(
    fc.property(fc.record({ a: field, b: field, c: field }), (state) => {
      const cut = cutState(state, 300)
      expect(size(cut)).toBeLessThanOrEqual(300)
      expect(JSON.stringify(cut)).not.toMatch(/\\ud[89a-f]/)
      for (const [name, value] of Object.entries(state))
        if (cut[name] !== value) expect(JSON.stringify(cut[name])).toContain("[state truncated]")
    }),
    { seed: 1 },
  )
})
