import { execFileSync } from "node:child_process"
import fs from "node:fs"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { expect, test } from "vitest"
import { scratchVillage } from "../../../../tests/support/scratch-village.ts"

test("grep gives path, line and text, from hidden, CRLF and oddly named files too", async () => {
  const v = scratchVillage({
    "src/b.ts": "\uFEFFhit\r\nmiss\r\nhit\r\n",
    ".github/a": "hit",
    "-": "hit",
    "--x": "hit",
    ".git/x": "hit",
  })
  expect(await v.call("grep", { pattern: "^hit$" })).toBe(
    "./-:1:hit\n--x:1:hit\n.github/a:1:hit\nsrc/b.ts:1:hit\nsrc/b.ts:3:hit",
  )
  for (const path of ["src", "src/b.ts", v.at("src")])
    expect(await v.call("grep", { pattern: "miss", path })).toBe("src/b.ts:2:miss")
})

test("a pattern is never taken for an option", async () => {
  expect(await scratchVillage({ a: "use --files" }).call("grep", { pattern: "--files" })).toBe("a:1:use --files")
})

test("a bad pattern or a missing path is named", async () => {
  const v = scratchVillage({ a: "" })
  expect(await v.call("grep", { pattern: "(" })).toMatch(/^FAILED [^]*unclosed group/)
  expect(await v.call("fd", { pattern: "(" })).toMatch(/^FAILED .*missing closing \)/)
  expect(await v.call("grep", { pattern: "a", path: "b" })).toBe("FAILED b does not exist.")
})

test("ignored files are left out unless they are asked for", async () => {
  const v = scratchVillage({ ".git/HEAD": "", ".gitignore": "dist", "dist/a": "hit" })
  expect(await v.call("grep", { pattern: "hit" })).toMatch(/^No matches.*all: true/)
  expect(await v.call("grep", { pattern: "hit", all: true })).toBe("dist/a:1:hit")
})

test("grep's pages hold every match once, in order", async () => {
  const names = Array.from({ length: 450 }, (_, i) => `f${1000 + i}`)
  const text = "hit".padEnd(90, ".")
  const v = scratchVillage(Object.fromEntries(names.map((name) => [name, `${text}\n${text}\n`])))
  const seen = []
  for (let offset = 0; !Number.isNaN(offset);) {
    const [lines, next] = (await v.call("grep", { pattern: "hit", offset })).split(/\n\[There is more.*offset: (\d+)/)
    seen.push(...lines.split("\n"))
    offset = Number(next)
  }
  expect(seen).toEqual(names.flatMap((name) => [`${name}:1:${text}`, `${name}:2:${text}`]))
})

test("a very long line is cut", async () => {
  const result = await scratchVillage({ a: "hit".repeat(100_000) }).call("grep", { pattern: "hit" })
  expect(result).toMatch(/^a:1:.{500} \[.*\]$/)
})

test.each([
  [{ pattern: "*.ts" }, "src/a.ts src/deep/b.ts"],
  [{ pattern: "\\.ts$" }, "src/a.ts src/deep/b.ts"],
  [{ pattern: "test_*.py" }, "test_x.py"],
  [{ pattern: "**/*.{py,md}" }, "README.md test_x.py"],
  [{ pattern: "src/*.ts" }, "src/a.ts"],
  [{ pattern: "deep/*.ts", path: "src" }, "src/deep/b.ts"],
  [{ pattern: "readme" }, "README.md"],
  [{ pattern: "deep" }, "src/deep/"],
  [{ pattern: "", path: "src" }, "src/a.ts src/deep/ src/deep/b.ts"],
])("fd %j finds %s", async (args, found) => {
  const v = scratchVillage({ "README.md": "", "test_x.py": "", "src/a.ts": "", "src/deep/b.ts": "" })
  expect(await v.call("fd", args)).toBe(found.replaceAll(" ", "\n"))
})

test("cancelling a search ends ripgrep", async () => {
  // ripgrep waits on an ignore file that is a FIFO, and a write to one fails once it has no reader.
  const v = scratchVillage({ a: "" })
  execFileSync("mkfifo", [v.at(".ignore")])
  const search = Effect.runFork(v.prepare("grep", { pattern: "a" }).run)
  const pipe = await fs.promises.open(v.at(".ignore"), "w")
  await Effect.runPromise(Fiber.interrupt(search))
  await expect(pipe.write("x")).rejects.toThrow("EPIPE")
  await pipe.close()
})

test.each([
  [{ glob: "*.{ts,py}" }, "b.py src/a.ts src/test/c.ts"],
  [{ glob: "src/*.ts" }, "src/a.ts"],
  [{ glob: "test/**", path: "src" }, "src/test/c.ts"],
  [{ glob: "!*.ts" }, "b.py"],
  [{ glob: "!test" }, "b.py src/a.ts"],
  [{ glob: "**/*" }, "b.py src/a.ts src/test/c.ts"],
])("grep %j searches %s, and neither ignored files nor secrets", async (args, found) => {
  const names = ["b.py", "src/a.ts", "src/test/c.ts", "built.ts", "src/.env", ".git/x"]
  const v = scratchVillage({ ".gitignore": "built.ts", ...Object.fromEntries(names.map((name) => [name, "hit"])) })
  expect(await v.call("grep", { pattern: "hit", ...args })).toBe(found.replaceAll(/(\S+) ?/g, "$1:1:hit\n").trim())
})

test("grep shows the lines around a match, and can ignore case", async () => {
  const v = scratchVillage({ a: "1\n2\nHit\n4\n5\n", b: "hit\n2\n" })
  expect(await v.call("grep", { pattern: "hit", context: 1, ignoreCase: true })).toBe(
    "a-2-2\na:3:Hit\na-4-4\n--\nb:1:hit\nb-2-2",
  )
})
