import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { limits } from "@village/core/limits"
import * as fc from "fast-check"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"

test("only a call that would change something counts as a write", () => {
  const access = (tool, args) => scratchVillage().prepare(tool, { path: "a", ...args }).access
  const sd = { pattern: "a", replacement: "b" }
  const reads = [
    access("file", { op: "read" }),
    access("sd", sd),
    access("yq", { op: "set" }),
    access("yq", { op: "get", apply: true }),
    access("grep", sd),
  ]
  const writes = [
    access("file", { op: "copy" }),
    access("sd", { ...sd, apply: true }),
    access("yq", { op: "remove", apply: true }),
  ]
  expect([new Set(reads), new Set(writes)]).toEqual([new Set(["read"]), new Set(["write"])])
})

test("a write makes missing folders, the work folder included", async () => {
  const v = scratchVillage({}, { workDir: "work" })
  expect(await v.call("file", { op: "write", path: "a/b.txt", content: "é" })).toBe("Wrote 2 bytes to a/b.txt.")
  await v.call("file", { op: "append", path: "a/b.txt", content: "!" })
  await v.call("file", { op: "mkdir", path: "a/c/d" })
  expect(v.read("work/a/b.txt")).toBe("é!")
  expect(await v.call("file", { op: "read", path: "a" })).toBe("b.txt\nc/")
})

test.each([
  { op: "write", path: "b", content: "new" },
  { op: "copy", path: "a", to: "b" },
  { op: "move", path: "a", to: "b" },
])("$op replaces a file only with overwrite", async (args) => {
  const v = scratchVillage({ a: "new", b: "old" })
  expect(await v.call("file", args)).toBe("FAILED b already exists. Pass overwrite: true to replace it.")
  expect(v.read("b")).toBe("old")
  await v.call("file", { ...args, overwrite: true })
  expect([v.read("b"), fs.readdirSync(v.at("."))]).toEqual(["new", args.op === "move" ? ["b"] : ["a", "b"]])
})

test.each([
  ["\uFEFFa\r\nb\r\n", "c\nd\n", "\uFEFFc\r\nd\r\n"],
  ["\uFEFFa\r\n", "\uFEFFc\r\nd\n", "\uFEFFc\r\nd\r\n"],
  ["\uFEFFa\n", "c\n", "\uFEFFc\n"],
  ["a\n", "c\r\n", "c\r\n"],
  ["\0\r\n", "c\n", "c\n"],
])("%j overwritten with %j holds %j", async (old, content, after) => {
  const v = scratchVillage({ a: old })
  await v.call("file", { op: "write", path: "a", content, overwrite: true })
  expect(v.read("a")).toBe(after)
})

test("appended lines end as the file's do", async () => {
  const v = scratchVillage({ a: "\uFEFFa\r\n" })
  await v.call("file", { op: "append", path: "a", content: "b\nc\n" })
  expect(v.read("a")).toBe("\uFEFFa\r\nb\r\nc\r\n")
})

test("every tool finds a name that a Mac decomposed, and none makes its twin", async () => {
  const path = "résumés/データ.json"
  const onDisk = path.normalize("NFD")
  const v = scratchVillage({ [onDisk]: '{"a": 1}' })
  for (const pattern of ["データ", "???.json", path, "データ".normalize("NFD")]) {
    expect(await v.call("fd", { pattern })).toBe(onDisk)
  }
  expect(await v.call("grep", { pattern: "a", path: "résumés" })).toBe(`${onDisk}:1:{"a": 1}`)
  await v.call("yq", { op: "set", path, key: "a", value: 2, apply: true })
  expect(await v.call("file", { op: "read", path })).toBe('{"a": 2}')
  expect(await v.call("file", { op: "write", path, content: "" })).toMatch(/^FAILED .*already exists/)
  await v.call("file", { op: "move", path, to: "résumés/b.json" })
  expect(fs.readdirSync(v.at("résumés".normalize("NFD")))).toEqual(["b.json"])
})

test("a folder is never replaced, nor put inside itself", async () => {
  const v = scratchVillage({ "a/x": "1", "b/y": "2", c: "3" })
  for (const op of ["move", "copy"]) {
    for (const [path, to] of [
      ["a", "b"],
      ["c", "b"],
      ["c", "new/"],
      ["a", "a/inner"],
      ["c", "./c"],
    ]) {
      expect(await v.call("file", { op, path, to, overwrite: true })).toMatch(/^FAILED/)
    }
  }
  expect(fs.readdirSync(v.at("."), { recursive: true, encoding: "utf8" }).sort()).toEqual(["a", "a/x", "b", "b/y", "c"])
})

test("an argument that is null is left out", async () => {
  const v = scratchVillage({ a: "text" })
  expect(await v.call("file", { op: "read", path: "a", content: null, to: null, offset: null })).toBe("text")
})

test("a write with no content leaves the file alone", async () => {
  const v = scratchVillage({ a: "old" })
  expect(await v.call("file", { op: "write", path: "a", overwrite: true })).toBe("FAILED write needs `content`.")
  expect(v.read("a")).toBe("old")
})

test("a rewrite keeps the file's mode, and a link stays a link", async () => {
  const v = scratchVillage({ "run.sh": "old" })
  fs.chmodSync(v.at("run.sh"), 0o775)
  v.link("alias", "run.sh")
  await v.call("file", { op: "write", path: "alias", content: "new", overwrite: true })
  expect([v.read("run.sh"), fs.statSync(v.at("run.sh")).mode & 0o777]).toEqual(["new", 0o775])
  expect(fs.readlinkSync(v.at("alias"))).toBe("run.sh")
})

test("a copied folder keeps its bytes, and its links stay links", async () => {
  const bytes = Buffer.from([0, 255, 254])
  const v = scratchVillage({ "a/deep/x.bin": bytes })
  v.link("a/alias", "../.env")
  await v.call("file", { op: "copy", path: "a", to: "b/c/" })
  expect([fs.readFileSync(v.at("b/c/deep/x.bin")), fs.readlinkSync(v.at("b/c/alias"))]).toEqual([bytes, "../.env"])
})

test("everything that is removed can be got back from the trash", async () => {
  const v = scratchVillage()
  for (const content of ["first", "second"]) {
    v.write("src/a/x", content)
    const bin = /from (\S+)\.$/.exec(await v.call("file", { op: "remove", path: "src/a" }))[1]
    expect([v.exists("src/a"), v.read(`${bin}/src/a/x`)]).toEqual([false, content])
  }
})

test("reading on from each part gives the whole file, with no character cut in two", async () => {
  const v = scratchVillage()
  const run = fc.tuple(fc.constantFrom("a", "é", "語", "😀", "語\r\n", "\n"), fc.nat(20_000))
  const text = fc.array(run, { maxLength: 5 }).map((runs) => `.${runs.map(([unit, n]) => unit.repeat(n)).join("")}`)
  const property = fc.asyncProperty(text, async (content) => {
    v.write("big", `\uFEFF${content}`)
    let whole = ""
    for (let offset = 0; !Number.isNaN(offset);) {
      const [part, next] = (await v.call("file", { op: "read", path: "big", offset })).split(
        /\n\[There is more.*offset: (\d+)/,
      )
      expect(part.length).toBeLessThanOrEqual(limits.toolResultChars + 3)
      whole += part
      offset = Number(next)
    }
    expect(whole === content).toBe(true)
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test("a read can ask for lines", async () => {
  const v = scratchVillage({ a: Array.from({ length: 300_000 }, (_, i) => `${i + 1}\n`).join("") })
  expect(await v.call("file", { op: "read", path: "a", line: 250_000, limit: 2 })).toMatch(
    /^250000\n250001\n\n\[There is more/,
  )
  expect(await v.call("file", { op: "read", path: "a", line: 300_001 })).toMatch(/^FAILED a ends before that/)
})

test("numbered pages hold every line once, and each fits a result", async () => {
  const lines = Array.from({ length: 9000 }, (_, i) => (i % 3 ? "\n" : `é${i}\r\n`))
  const v = scratchVillage({ a: `\uFEFF${lines.join("")}end` })
  let whole = ""
  for (let line = 1; !Number.isNaN(line);) {
    const result = await v.call("file", { op: "read", path: "a", line, numbered: true })
    const [part, next] = result.split(/\n\[There is more.*line: (\d+)/)
    expect(part.length).toBeLessThanOrEqual(limits.toolResultChars)
    whole += part
    line = Number(next)
  }
  expect(whole).toBe([...lines, "end"].map((text, i) => `${i + 1}\t${text}`).join(""))
})

test("an offset that may be meant as a line is still a byte, and the result says so", async () => {
  const v = scratchVillage({ a: "one\ntwo\nthree\nfour\nfive" })
  const read = (args) => v.call("file", { op: "read", path: "a", ...args })
  expect(await read({ offset: 4, limit: 1 })).toMatch(/^two\n\n.*counts bytes, not lines.*pass line: 4 /)
  expect(await read({ offset: 9, numbered: true })).toMatch(/^3\three\n4\tfour\n5\tfive\n.*counts bytes/)
  expect(await read({ offset: 99 })).toMatch(/^FAILED .*counts bytes/)
  expect(await read({ offset: 4, line: 2 })).toMatch(/^FAILED Give `line` or `offset`, not both/)
  expect([await read({ line: 5, offset: 0 }), await read({ line: 6 })]).toEqual([
    "five",
    "FAILED a ends before that: it has 5 lines.",
  ])
})

test("part of a file that is too large to load can be read", async () => {
  const v = scratchVillage({ huge: "" })
  fs.truncateSync(v.at("huge"), 2 ** 33)
  fs.appendFileSync(v.at("huge"), "the end")
  expect(await v.call("file", { op: "read", path: "huge", offset: 2 ** 33 })).toBe("the end")
  expect(await v.call("sd", { path: "huge", pattern: "a", replacement: "b" })).toMatch(/^FAILED .*too large/)
})

const textCalls = (path) => [
  ["file", { op: "read", path }],
  ["file", { op: "append", path, content: "x" }],
  ["sd", { path, pattern: "a", replacement: "b", apply: true }],
  ["yq", { path, op: "set", key: "a", value: 1, apply: true }],
  ["diff", { old_path: path, new_path: path }],
]

test.each([
  ["latin1", "a: café"],
  ["utf16le", "\uFEFFa: b"],
  ["utf16le", "a: b"],
])("a file in %s is left as it is", async (encoding, text) => {
  const bytes = Buffer.from(text, encoding)
  const v = scratchVillage({ "a.yaml": bytes })
  for (const [tool, args] of textCalls("a.yaml"))
    expect(await v.call(tool, args)).toMatch(/^FAILED a.yaml is not UTF-8/)
  expect(fs.readFileSync(v.at("a.yaml"))).toEqual(bytes)
})

test("a FIFO hangs no call", async () => {
  const v = scratchVillage({ "a/x": "x" })
  const path = "a/pipe.json"
  execFileSync("mkfifo", [v.at(path)])
  for (const [tool, args] of [
    ...textCalls(path),
    ["file", { op: "write", path, content: "", overwrite: true }],
    ["file", { op: "copy", path, to: "b" }],
    ["file", { op: "copy", path: "a", to: "b" }],
    ["file", { op: "copy", path: "a/x", to: path, overwrite: true }],
    ["grep", { path, pattern: "x" }],
  ]) {
    expect(await v.call(tool, args)).toBe("FAILED a/pipe.json is not a regular file.")
  }
  expect(await v.call("grep", { pattern: "x" })).toBe("a/x:1:x")
})

test.each(["a/under-a-file", "nul\0", "n".repeat(300)])(
  "a path that the system rejects is an ordinary failure",
  async (path) => {
    const v = scratchVillage({ a: "" })
    const result = await v.call("file", { op: "write", path, content: "" })
    expect(result).toMatch(/^FAILED/)
    expect(result).not.toContain(".tmp")
    expect(fs.readdirSync(v.at("."))).toEqual(["a"])
  },
)
