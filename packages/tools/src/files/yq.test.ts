import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"

test.each([
  ["a.json", '\uFEFF{\r\n\t"a": {"b": [1, 2]} // two\r\n}\r\n'],
  ["a.toml", "\uFEFF[a]\r\nb = [1, 2] # two\r\n"],
  ["a.yaml", "\uFEFFa:\r\n    b: [1, 2]   # two\r\n"],
])("yq gets and sets in %s, and writes only with apply", async (path, text) => {
  const v = scratchVillage({ [path]: text })
  const set = { path, op: "set", key: "a.b[1]", value: 3 }
  expect(await v.call("yq", set)).toMatch(/Nothing is written[^]*\n\+.*1, 3/)
  expect(await v.call("yq", { path, op: "get", key: "a.b[1]" })).toBe("2")
  await v.call("yq", { ...set, apply: true })
  expect(v.read(path)).toBe(text.replace("2", "3"))
})

test("a set with no value changes nothing, and null is a value", async () => {
  const v = scratchVillage({ "a.json": '{"a": 1}' })
  const set = { path: "a.json", op: "set", key: "a", apply: true }
  expect(await v.call("yq", set)).toBe("FAILED set needs `value`.")
  await v.call("yq", { ...set, value: null })
  expect(v.read("a.json")).toBe('{"a": null}')
})

test.each([
  ["a.toml", 'a = [inf, -inf, nan, "inf"]', '[inf,-inf,nan,"inf"]'],
  ["a.yaml", "a: [.inf, -.Inf, .NaN, null]", "[.inf,-.inf,.nan,null]"],
])("infinity and NaN in %s are given as themselves", async (path, text, shown) => {
  const result = await scratchVillage({ [path]: text }).call("yq", { path, op: "get", key: "a" })
  expect(result.replace(/\s/g, "")).toBe(shown)
})

test("infinity is not null, so setting it to null is a change", async () => {
  const v = scratchVillage({ "a.yaml": "a: .inf\n" })
  await v.call("yq", { path: "a.yaml", op: "set", key: "a", value: null, apply: true })
  expect(v.read("a.yaml")).toBe("a: null\n")
})
