import fs from "node:fs"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"
import { versionOf } from "./seen-files.ts"
import { writeText } from "./write.ts"

const CHANGED = /^FAILED a has changed since you read it/
const read = { op: "read", path: "a" }
const write = { op: "write", path: "a", content: "mine", overwrite: true }

test.each([write, { op: "copy", path: "b", to: "a" }, { op: "move", path: "b", to: "a" }])(
  "$op replaces a file that has changed only once it has been read again",
  async (args) => {
    const v = scratchVillage({ a: "old", b: "mine" })
    await v.call("file", read)
    v.write("a", "theirs")
    expect(await v.call("file", { ...args, overwrite: true })).toMatch(CHANGED)
    expect([v.read("a"), fs.readdirSync(v.at("."))]).toEqual(["theirs", ["a", "b"]])
    await v.call("file", read)
    await v.call("file", { ...args, overwrite: true })
    expect(v.read("a")).toBe("mine")
  },
)

test("a file that was found missing has changed once somebody makes it", async () => {
  const v = scratchVillage()
  await v.call("file", read)
  v.write("a", "theirs")
  expect(await v.call("file", write)).toMatch(CHANGED)
})

test("a turn's own edits do not make it read again", async () => {
  const v = scratchVillage({ a: "old" })
  await v.call("file", read)
  await v.call("sd", { path: "a", pattern: "old", replacement: "newer", apply: true })
  await v.call("file", { op: "append", path: "a", content: "!" })
  await v.call("file", { op: "remove", path: "a" })
  await v.call("file", { ...write, content: "first" })
  expect(await v.call("file", write)).toBe("Wrote 4 bytes to a.")
})

test.each([
  { op: "append", path: "a", content: "!" },
  { op: "read", path: "a", line: 2 },
])("to $op after another's change does not count as having read it", async (args) => {
  const v = scratchVillage({ a: "one\ntwo\n" })
  await v.call("file", { ...read, limit: 1 })
  v.write("a", "theirs\ntwo\n")
  await v.call("file", args)
  expect(await v.call("file", write)).toMatch(CHANGED)
})

test("a change that comes while the new text is being written is kept", async () => {
  const v = scratchVillage({ a: "old" })
  const writing = writeText(v.at("a"), "a", "mine", versionOf(v.at("a")))
  v.write("a", "theirs")
  await expect(writing).rejects.toThrow("has changed")
  expect(v.read("a")).toBe("theirs")
})
